local fixtures = require("fixtures")
local has = fixtures.has

local CONSERVED = { conserve_energy = true }

---A legend in which the herbivore H stands on this much grass.
---@param grass integer
---@param state? table
---@return table
local function on(grass, state) return { H = { layers = { grass = grass }, state = state } } end

return fixtures.tests {
  -- Fleeing
  {
    name = "spends all moves running straight from a carnivore, and does not graze",
    layers = { grass = { initial = 100 } },
    given = "c . H . . .",
    expect = "c . . . H .",
    check = has("herbivore", { energy = 97, exhaustion = 2, grass = 100 }),
  },
  {
    name = "runs by the signs of the offset",
    given = [[
      . . . . . .
      . . . . . .
      . . H . . .
      . . . . . c]],
    expect = [[
      H . . . . .
      . . . . . .
      . . . . . .
      . . . . . c]],
  },
  {
    name = "sees a carnivore in the corner of its square of sight",
    legend = on(100),
    world = { size = { 7, 7 } },
    given = ". . .\n. . .\n. . H",
    setup = function() world.spawn("carnivore", { at = vec(6, 6), speed = 0 }) end,
    check = has("herbivore", { x = 0, y = 0 }),
  },
  { name = "sees as far to the left", legend = on(100), given = "c . . . H . .", expect = "c . . . . . H" },
  { name = "sees no carnivore 5 away", legend = on(100), given = "c . . . . H . .", expect = "c . . . . H . ." },
  {
    name = "sees as far as its gene says",
    legend = on(100, { sight = 5 }),
    given = "c . . . . H . .",
    expect = "c . . . . . . H",
  },
  {
    name = "flees the nearest by the larger of dx and dy",
    legend = on(100, { speed = 1 }),
    given = [[
      . . . . . . . .
      c . . . H . . .
      . . . . . . . .
      . . . . . . . .
      . . . . . . . c]],
    check = has("herbivore", { x = 3, y = 0 }),
  },
  { name = "flees either of two equally near", given = "c . . H . . c", expect = "c H . . . . c", chance = 1 / 2 },
  {
    name = "when blocked, draws a direction and keeps it",
    given = [[
      . . . . .
      . . . . .
      . c H # .
      . . . . .
      . . . . .]],
    check = function(t) return t.the("herbivore").pos == vec(2, 0) end,
    chance = 1 / 6,
  },

  -- Seeking grass
  {
    name = "leaves grass of 19 by one step, and grazes there",
    legend = on(19),
    given = "H G G",
    expect = ". H .",
    check = has("herbivore", { energy = 98 + 3, exhaustion = 1, grass = 94 }),
  },
  {
    name = "stays on grass of 20",
    legend = on(20),
    given = "H G",
    expect = "H .",
    check = has("herbivore", { grass = 14 }),
  },
  {
    name = "seeks with exhaustion below stamina less speed",
    legend = on(19, { exhaustion = 8 }),
    given = "H G",
    expect = ". H",
  },
  {
    name = "grazes where it is with exhaustion at stamina less speed",
    legend = on(19, { exhaustion = 9 }),
    given = "H G",
    expect = "H .",
    check = has("herbivore", { grass = 13 }),
  },
  { name = "heads for grass at the edge of its sight", given = ". . H . . . g", expect = ". . . H . . ." },
  { name = "sees no grass 5 away", given = "G . . . . H . . . g", expect = ". . . . . . H . . ." },
  {
    name = "heads for grass by the signs of the offset",
    given = "H . . . .\n. . . . G",
    expect = ". . . . .\n. H . . .",
  },
  { name = "wants more grass than it has, not as much", legend = on(10), given = "g H G", expect = ". . H" },
  {
    name = "takes each distinct direction alike, however much grass lies that way",
    given = "g . . . H G G G G",
    expect = ". . . H . . . . .",
    chance = 1 / 2,
  },
  {
    name = "heads for grass that is taken",
    legend = { T = { species = "obstacle", layers = { grass = 100 } } },
    given = ". . H . . T",
    expect = ". . . H . T",
  },
  { name = "heads for a spring", given = ". . H . . ~", expect = ". . . H . ~" },
  { name = "tries another direction if one is blocked", given = "G # H . g", expect = ". # . H ." },
  {
    name = "walks on without grazing if every direction is blocked",
    legend = on(10),
    layers = { grass = { initial = 10 } },
    given = [[
      . . . . .
      . . . . .
      . . H # G
      . . . . .
      . . . . .]],
    check = function(t) return t.the("herbivore").pos == vec(0, 2) and world.cells():min("grass") == 10 end,
    chance = 1 / 7,
  },
  {
    -- The direction that it tried fails once more, which leaves 11 draws before its 13th failure.
    name = "starts that walk in the last direction tried",
    legend = on(0, { speed = 1 }),
    given = ". H ~",
    expect = "H . ~",
    chance = 1 - (7 / 8) ^ 11,
    runs = 15000,
  },
  {
    name = "walks straight in a random direction if it sees no better grass",
    given = [[
      . . . . .
      . . . . .
      . . H . .
      . . . . .
      . . . . .]],
    check = function(t) return t.the("herbivore").pos == vec(4, 0) end,
    chance = 1 / 8,
  },

  -- Grazing
  {
    name = "grazes once a turn, for 3 energy and 6 grass",
    legend = on(100),
    given = ". H .",
    expect = ". H .",
    check = has("herbivore", { energy = 99 + 3, exhaustion = 0, grass = 94 }),
  },
  {
    name = "gains a third of its metabolism, rounded down",
    legend = on(100, { metabolism = 17 }),
    given = "H",
    check = has("herbivore", { energy = 99 + 5, grass = 90 }),
  },
  {
    name = "cannot graze with no move left",
    legend = on(0, { speed = 1 }),
    given = "H G",
    check = has("herbivore", { x = 1, energy = 98, grass = 100 }),
  },
  {
    name = "grazes with exhaustion below its stamina",
    legend = on(100, { exhaustion = 10 }),
    given = "H",
    check = has("herbivore", { energy = 102, grass = 94 }),
  },
  {
    name = "cannot graze with exhaustion at its stamina",
    legend = on(100, { exhaustion = 11 }),
    given = "H",
    check = has("herbivore", { energy = 99, grass = 100 }),
  },
  {
    name = "cannot graze a bare tile",
    legend = on(0, { exhaustion = 9 }),
    given = "H",
    check = has("herbivore", { energy = 99 }),
  },
  {
    name = "gains in full from the last blade",
    legend = on(1, { exhaustion = 9 }),
    given = "H",
    check = has("herbivore", { energy = 102, grass = 0 }),
  },
  {
    name = "gains only what was there if energy is conserved",
    params = CONSERVED,
    legend = on(5, { exhaustion = 9 }),
    given = "H",
    check = has("herbivore", { energy = 99 + 2, grass = 0 }),
  },
  {
    name = "gains as usual from plenty if energy is conserved",
    params = CONSERVED,
    legend = on(100),
    given = "H",
    check = has("herbivore", { energy = 102, grass = 94 }),
  },
}
