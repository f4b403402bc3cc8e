-- The grass, and the order of an update. The world's keys are those of scenario.yaml.
local SPRING_IN_THE_MIDDLE = [[
  . . . . . . .
  . . . . . . .
  . . . . . . .
  . . . ~ . . .
  . . . . . . .
  . . . . . . .
  . . . . . . .]]

---@param expected integer
---@return fun(t: table)
local function all_grass_is(expected)
  return function(t) t.equal({ world.cells():min("grass"), world.cells():max("grass") }, { expected, expected }) end
end

local cases = {
  rules = require("rules"),
  world = { capacity = 1 },
  order = { "species", "-age" },
  newborns = "same_tick",
  params = { humidity = 1, conserve_energy = false },
  layers = { grass = { initial = 50, min = 0, max = 100, rule = "grow" }, oasis = { max = 1 } },
  species = {
    spring = { script = "ecologia/spring" },
    herbivore = { script = "ecologia/herbivore" },
  },
  legend = { ["~"] = "spring", H = "herbivore", C = "carnivore", G = { layers = { grass = 100 } } },

  { name = "grass stops at 100", layers = { grass = { initial = 99 } }, given = ". .", check = all_grass_is(100) },
  {
    name = "grass stops at 0",
    params = { humidity = -2 },
    layers = { grass = { initial = 3 } },
    given = ". .",
    check = all_grass_is(0),
  },
  { name = "bare ground grows again", layers = { grass = { initial = 0 } }, given = ". .", check = all_grass_is(2) },
  {
    name = "a change of humidity counts from the next update",
    events = { { at = 2, set = { ["params.humidity"] = -2 } } },
    given = ". .",
    ticks = 3,
    check = all_grass_is(50 + 2 + 2 - 4),
  },
  {
    name = "overlapping springs give no more than Saturation",
    given = "~ . ~",
    check = function(t) t.equal(world.cell(vec(1, 0)).grass, 54) end,
  },
  {
    name = "the mean counts springs, and is rounded down",
    params = { humidity = 0 },
    given = "~ . . . .",
    check = function(t) t.equal(world.state.grass, 61) end, -- (100 + 54 + 54 + 50 + 50) / 5 is 61.6
  },
  {
    name = "grass is measured before the first update",
    given = ". .",
    setup = function(t) t.equal(world.state.grass, 50) end,
    expect = ". .",
  },
  {
    name = "grass is measured after it grows and before it is grazed",
    given = "H",
    check = function(t) t.equal({ world.state.grass, world.cell(vec(0, 0)).grass }, { 52, 46 }) end,
  },
  {
    -- The carnivore walks to x = 3. Had it then gone first, it would have attacked.
    name = "herbivores act before carnivores, even older ones",
    legend = { C = { species = "carnivore", state = { heading = vec(1, 0), strength = 17 } } },
    given = "C . . . . . . . .",
    events = { { at = 1, spawn = { herbivore = { agents = { { at = { 5, 0 } } } } } } },
    ticks = 2,
    expect = ". . . . . . C H .",
  },
  {
    -- Both want the tile in the middle, and the older one, on the left, has grazed its own down to 19.
    name = "the oldest herbivore acts first",
    params = { humidity = 0 },
    legend = { H = { species = "herbivore", layers = { grass = 25 } }, _ = { layers = { grass = 0 } } },
    given = "H G _",
    events = { { at = 1, spawn = { herbivore = { agents = { { at = { 2, 0 } } } } } } },
    ticks = 2,
    expect = ". H H",
  },
  {
    name = "the oldest carnivore acts first",
    legend = { C = { species = "carnivore", state = { heading = vec(1, 0), speed = 1 } } },
    given = "C . . .",
    events = { { at = 1, spawn = { carnivore = { agents = { { at = { 3, 0 }, heading = { -1, 0 }, speed = 1 } } } } } },
    ticks = 2,
    check = function(t) t.equal(world.cell(vec(2, 0)):occupant().age, 2) end,
  },
  {
    -- The child is born at x = 1, and its first turn takes it from 100 energy to 99, on which the meal is reckoned.
    name = "a newborn herbivore acts before the carnivores",
    legend = {
      P = { species = "herbivore", state = { energy = 201, speed = 0, maturity_age = 1, timer = 0, litter = 1 } },
      C = { species = "carnivore", state = { strength = 17 } },
    },
    given = "P . . C",
    check = function(t) return t.the("carnivore").energy == 149 - 2 + 49 + 71 end,
    chance = (1 - (7 / 8) ^ 11) / 3,
  },
}

local HUMIDITIES = { Saturation = 2, Wet = 1, Dry = 0, Drought = -1, ["Severe Drought"] = -2 }
for name, humidity in pairs(HUMIDITIES) do
  table.insert(cases, {
    name = "in " .. name .. ", grass changes by " .. 2 * humidity .. ", but by 4 in the 5 x 5 block round a spring",
    params = { humidity = humidity },
    given = SPRING_IN_THE_MIDDLE,
    ticks = 3,
    check = function(t)
      for tile in world.cells():each() do
        local distance = t.the("spring"):distance(tile)
        t.equal(tile.grass, distance == 0 and 100 or 50 + 3 * (distance <= 2 and 4 or 2 * humidity))
      end
    end,
  })
end

-- A Lua table's species take turns by name, but a test's own come after the file's.
for _, case in ipairs(cases) do
  case.species = { carnivore = { script = "ecologia/carnivore" } }
end

return tests(cases)
