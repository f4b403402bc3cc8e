-- Ageing, birth and steps, which herbivores and carnivores share.
local fixtures = require("fixtures")
local has, generation = fixtures.has, fixtures.generation

local EAST, WEST = vec(1, 0), vec(-1, 0)
local OPEN = ". . .\n. P .\n. . ."
local CONSERVED = { conserve_energy = true }
-- A child has 11 draws of the 8 neighbours.
local FINDS_THE_ONE_TILE = 1 - (7 / 8) ^ 11

---A legend in which P is a herbivore that cannot move and is ready to give birth, with 152 energy by then.
---@param changes? table
---@return table
local function parent(changes)
  local state = { speed = 0, maturity_age = 1, timer = 0, energy = 153 }
  for name, value in pairs(changes or {}) do
    state[name] = value
  end
  return { P = { species = "herbivore", state = state } }
end

local function gave_birth() return generation("herbivore", 1):count() > 0 end
local function is_childless() return not gave_birth() end

---Whether the family is as told. The children have had their first turn, which cost each of them 1.
---@param family table
---@return fun(): boolean
local function leaves(family)
  return function()
    local me, children = generation("herbivore", 0):random(), generation("herbivore", 1)
    return me ~= nil
      and me.energy == family.energy
      and me.timer == family.timer
      and children:count() == family.children
      and children:where("energy", "==", family.share - 1):count() == family.children
  end
end

---@param t table
---@param moves integer
---@param failures integer
---@return Agent
local function after_failing(t, moves, failures)
  local me = t.the("herbivore")
  me.moves = moves
  for _ = 1, failures do
    t.equal(me:try_step(WEST), false)
  end
  return me
end

return fixtures.tests {
  -- Ageing
  {
    name = "starts with no exhaustion and a full timer",
    species = { herbivore = { genes = { gestation = 7 } } },
    given = "H",
    setup = has("herbivore", { age = 0, exhaustion = 0, timer = 7 }),
    expect = "H",
  },
  {
    name = "ages, recovers and loses 1 energy in each turn",
    legend = { h = { state = { exhaustion = 5 } } },
    given = "h",
    ticks = 3,
    check = has("herbivore", { age = 3, exhaustion = 2, timer = 7, energy = 97 }),
  },
  {
    name = "has no exhaustion or timer below 0",
    given = "h",
    ticks = 12,
    check = has("herbivore", { exhaustion = 0, timer = 0 }),
  },
  {
    name = "lives until just before its age limit",
    legend = { h = { state = { age_limit = 5 } } },
    given = "h",
    ticks = 4,
    expect = "h",
  },
  {
    name = "dies at its age limit",
    legend = { h = { state = { age_limit = 5 } } },
    given = "h",
    ticks = 5,
    expect = ".",
  },
  {
    name = "gives no birth in the turn of its death",
    legend = parent { age_limit = 1 },
    given = OPEN,
    check = is_childless,
  },
  { name = "lives on 1 energy", legend = { h = { state = { energy = 2 } } }, given = "h", expect = "h" },
  {
    name = "dies at 0 energy, before it can graze",
    legend = { H = { state = { energy = 1 }, layers = { grass = 100 } } },
    given = "H",
    expect = ".",
    check = function(t) t.equal(world.cells():sum("grass"), 100) end,
  },
  {
    name = "dies of a step that takes its last energy, before it can graze",
    legend = { H = { state = { energy = 2 } } },
    given = "H G",
    expect = ". .",
    check = function(t) t.equal(world.cells():sum("grass"), 100) end,
  },

  -- Birth
  {
    name = "gives birth one time in three with just enough age, time and energy",
    legend = parent { maturity_age = 3, timer = 3, energy = 123 },
    given = OPEN,
    ticks = 3,
    check = gave_birth,
    chance = 1 / 3,
  },
  { name = "gives no birth before maturity", legend = parent { maturity_age = 2 }, given = OPEN, check = is_childless },
  { name = "gives no birth while its timer runs", legend = parent { timer = 2 }, given = OPEN, check = is_childless },
  { name = "gives no birth with 119 energy", legend = parent { energy = 120 }, given = OPEN, check = is_childless },
  {
    name = "gives each of two children a third, rounded down, and pays once",
    legend = parent(),
    given = OPEN,
    check = leaves { children = 2, share = 50, energy = 102, timer = 10 },
    chance = 1 / 3,
  },
  {
    name = "gives each of three children a quarter",
    legend = parent { litter = 3, gestation = 4 },
    given = OPEN,
    check = leaves { children = 3, share = 38, energy = 114, timer = 4 },
    chance = 1 / 3,
  },
  {
    name = "pays for every child if energy is conserved",
    params = CONSERVED,
    legend = parent(),
    given = OPEN,
    check = leaves { children = 2, share = 50, energy = 52, timer = 10 },
    chance = 1 / 3,
  },
  {
    name = "pays nothing and does not wait if a child finds no tile",
    legend = parent(),
    given = "P .",
    check = leaves { children = 1, share = 50, energy = 152, timer = 0 },
    chance = FINDS_THE_ONE_TILE / 3,
  },
  {
    name = "pays for the children of a broken-off birth if energy is conserved",
    params = CONSERVED,
    legend = parent(),
    given = "P .",
    check = leaves { children = 1, share = 50, energy = 102, timer = 10 },
    chance = FINDS_THE_ONE_TILE / 3,
  },
  {
    name = "has no child with no free neighbour",
    legend = parent(),
    given = ". ~ P # .",
    check = leaves { children = 0, share = 0, energy = 152, timer = 0 },
  },
  {
    name = "pays for no child if energy is conserved and there is no room",
    params = CONSERVED,
    legend = parent(),
    given = ". ~ P # .",
    check = leaves { children = 0, share = 0, energy = 152, timer = 0 },
  },
  {
    name = "puts a child on any of the 8 neighbours alike",
    legend = parent { litter = 1 },
    given = OPEN,
    expect = "H . .\n. H .\n. . .",
    chance = 1 / 3 / 8,
  },
  {
    -- One draw more or fewer would move the share by 0.01, so this takes many parents, each with one free tile.
    name = "draws 11 times for a child's tile",
    legend = parent { litter = 1 },
    given = string.rep(".PP.", 40000),
    runs = 1,
    check = function(t) t.near(generation("herbivore", 1):count() / 80000, FINDS_THE_ONE_TILE / 3, 0.005) end,
  },
  {
    name = "acts after giving birth",
    legend = parent { speed = 2, litter = 1 },
    layers = { grass = { initial = 100 } },
    given = OPEN,
    check = function() return generation("herbivore", 0):sum("energy") == 76 + 3 end,
    chance = 1 / 3,
  },
  {
    name = "a newborn has a turn at once, with its own exhaustion and timer",
    legend = parent { litter = 1, exhaustion = 9 },
    given = OPEN,
    check = function()
      local child = generation("herbivore", 1):random()
      return child ~= nil and child.energy == 75 and child.exhaustion == 0 and child.timer == 9
    end,
    chance = 1 / 3,
  },
  {
    name = "a newborn reaches an age limit of 2 in the update after its birth",
    legend = parent { age_limit = 2 },
    given = OPEN,
    ticks = 2,
    check = function() return world.count("herbivore") == 0 end,
  },
  {
    name = "a carnivore shares its energy with one child",
    legend = { c = { state = { maturity_age = 1, timer = 0, energy = 202 } } },
    given = ". . .\n. c .\n. . .",
    check = function()
      return generation("carnivore", 0):sum("energy") == 101 and generation("carnivore", 1):sum("energy") == 99
    end,
    chance = 1 / 3,
  },

  -- Steps
  {
    name = "has as many moves as its speed, and each step costs 1 energy and adds 1 exhaustion",
    legend = { H = { state = { speed = 4 } } },
    given = "c H . . . . .",
    expect = "c . . . . H .",
    check = has("herbivore", { energy = 99 - 4, exhaustion = 4 }),
  },
  {
    name = "steps with exhaustion at its stamina, but not above",
    legend = { H = { state = { exhaustion = 11 } } },
    given = "c H . .",
    expect = "c . H .",
    check = has("herbivore", { energy = 98, exhaustion = 11 }),
  },
  {
    name = "fails, free, at animals, springs and walls",
    given = "c H ~",
    expect = "c H ~",
    check = has("herbivore", { energy = 99, exhaustion = 0 }),
  },
  {
    name = "fails with no move left",
    given = "h .",
    setup = function(t) t.equal(after_failing(t, 0, 0):try_step(EAST), false) end,
    expect = "h .",
  },
  {
    name = "still steps after 12 failures",
    given = "h .",
    setup = function(t) after_failing(t, 1, 12):try_step(EAST) end,
    expect = ". h",
  },
  {
    name = "after 13 failures, a try counts and uses a move, but it stays put and pays nothing",
    given = "h .",
    setup = function(t)
      local me = after_failing(t, 2, 13)
      t.equal(me:try_step(EAST), true)
      t.equal({ me.moves, me.energy, me.exhaustion }, { 1, 100, 0 })
    end,
    expect = "h .",
  },
  {
    name = "finds the one way out if it does so by its 13th try",
    legend = { H = { state = { speed = 1 } } },
    given = "c . H",
    expect = "c H .",
    chance = 1 - (7 / 8) ^ 12,
  },
  {
    name = "counts failures anew in each turn",
    given = "c H . . .",
    setup = function(t) after_failing(t, 0, 13) end,
    expect = "c . . H .",
  },
}
