local BARREN = { sheep = { params = { fertility = 0 } } }

return tests {
  legend = {
    S = "sheep",
    s = { species = "sheep", state = { energy = 1 } },
    g = { layers = { grass = 1 } },
    y = { layers = { grass = 0.9 } },
  },
  layers = { grass = {} },

  {
    name = "steps to a neighbouring cell, which costs 1",
    species = BARREN,
    given = "S .",
    expect = ". S",
    check = function(t) t.equal(t.the("sheep").energy, 9) end,
  },
  {
    name = "takes each of the eight neighbours alike",
    given = [[
      . . .
      . S .
      . . .
    ]],
    expect = [[
      . . S
      . . .
      . . .
    ]],
    chance = 1 / 8,
  },
  {
    name = "eats grown grass",
    species = BARREN,
    given = "S g",
    check = function(t)
      t.equal(t.the("sheep").energy, 14)
      t.equal(t.the("sheep"):sense("grass"), 0)
    end,
  },
  {
    name = "leaves grass that is still growing",
    species = BARREN,
    given = "S y",
    check = function(t) t.equal(t.the("sheep").energy, 9) end,
  },
  { name = "starves below 1 energy", given = "s .", expect = ". ." },
  {
    name = "shares its energy with a lamb two times in five",
    given = "S .",
    check = function() return world.agents("sheep"):where("energy", "==", 4.5):count() == 2 end,
    chance = 0.4,
  },
}
