local BARREN = { wolf = { params = { fertility = 0 } } }

return tests {
  legend = {
    W = "wolf",
    w = { species = "wolf", state = { energy = 1 } },
    S = "sheep",
  },
  layers = { grass = {} },
  species = { sheep = { params = { fertility = 0 } } },
  order = "species",

  {
    name = "eats one of the sheep on the cell that it steps to",
    species = BARREN,
    given = "W . S",
    setup = function() world.spawn("sheep", { at = vec(2, 0) }) end,
    expect = ". W .",
    check = function(t)
      t.equal(world.count("sheep"), 1)
      t.equal(t.the("wolf").energy, 26 - 1 + 13)
    end,
  },
  { name = "lives on at 0 energy", species = BARREN, given = "w .", expect = ". W" },
  { name = "starves below 0", species = BARREN, given = "w .", ticks = 2, expect = ". ." },
  {
    name = "shares its energy with a cub one time in five",
    given = "W .",
    check = function() return world.agents("wolf"):where("energy", "==", 12.5):count() == 2 end,
    chance = 0.2,
  },
}
