local fixtures = require("fixtures")
local has = fixtures.has

-- Strengths that decide a fight with a herbivore of 10, whatever is drawn from -3 to 6.
local ALWAYS_WINS, NEVER_WINS = 17, 7
local OPEN = [[
  . . . . . . .
  . . . . . . .
  . . . . . . .
  . . . C . . .
  . . . . . . .
  . . . . . . .
  . . . . . . .]]

---A legend that changes the carnivore C and the prey h. Prey acts first, so it has 99 energy in a fight.
---@param hunter table
---@param prey? table
---@return table
local function with(hunter, prey) return { C = { state = hunter }, h = prey and { state = prey } } end

local function has_eaten() return world.count("herbivore") == 0 end

local cases = {
  -- Resting
  {
    name = "rests with energy above 50 and exhaustion above stamina less twice its speed",
    legend = with { energy = 52, exhaustion = 6 },
    given = "C . . . h",
    expect = "C . . . h",
    check = has("carnivore", { energy = 51, exhaustion = 5 }),
  },
  {
    name = "does not rest with 50 energy",
    legend = with { energy = 51, exhaustion = 6 },
    given = "C . . . h",
    expect = ". . . C h",
  },
  {
    name = "does not rest with exhaustion of 4",
    legend = with { exhaustion = 5 },
    given = "C . . . h",
    expect = ". . . C h",
  },

  -- Hunting
  {
    name = "closes in on prey 4 away, and has no move left to attack",
    legend = with { strength = ALWAYS_WINS, heading = vec(-1, 0) },
    given = ". . . C . . . h",
    expect = ". . . . . . C h",
    check = has("carnivore", { energy = 149 - 3, exhaustion = 3 }),
  },
  {
    name = "sees no prey 5 away",
    legend = with { heading = vec(-1, 0) },
    given = ". . . C . . . . h",
    expect = "C . . . . . . . h",
  },
  {
    name = "hunts the nearest by the larger of dx and dy",
    legend = with { speed = 1 },
    given = [[
      h . . . C . . .
      . . . . . . . .
      . . . . . . . .
      . . . . . . . h]],
    check = has("carnivore", { x = 5, y = 1 }),
  },
  {
    name = "hunts either of two equally near",
    given = "h . . . C . . . h",
    expect = "h C . . . . . . h",
    chance = 1 / 2,
  },
  {
    name = "aims again after each step",
    given = "C . . . .\n. . . . h\n. . . . .",
    expect = ". . . . .\n. . . C h\n. . . . .",
  },
  {
    name = "keeps to the same prey when a detour brings another as near",
    given = [[
      C # . h
      . # . .
      . . . .
      . . . .
      h . . .]],
    check = has("carnivore", { x = 2, y = 1 }),
  },
  {
    name = "turns 45 degrees clockwise after a failure",
    legend = with { speed = 1 },
    given = ". . . .\nC # . h\n. . . .",
    expect = ". . . .\n. # . h\n. C . .",
  },
  {
    name = "turns on after each further failure",
    legend = with { speed = 1 },
    given = "# . # . h\n# C # . .\n# # # . .",
    expect = "# C # . h\n# . # . .\n# # # . .",
  },
  {
    name = "must step before it attacks prey that is beside it",
    legend = with { strength = NEVER_WINS },
    given = "C h\n. .",
    expect = ". h\n. C",
    check = has("herbivore", { energy = 99 - 30 }),
  },
  {
    name = "attacks from where it stands after 13 failures, and stays there",
    legend = with { strength = ALWAYS_WINS },
    given = "C h",
    expect = "C .",
    check = has("carnivore", { energy = 149 + 49 + 71, exhaustion = 0 }),
  },
  {
    name = "does not attack once it has starved",
    legend = with { energy = 2, strength = ALWAYS_WINS },
    given = "C . h",
    expect = ". . h",
  },

  -- Roaming
  {
    name = "spends all moves along a heading that is random at first",
    given = OPEN,
    check = function(t) return t.the("carnivore").pos == vec(6, 0) end,
    chance = 1 / 8,
  },
  {
    name = "does not pass its heading to a child",
    legend = with { heading = vec(1, 0) },
    given = OPEN,
    setup = function(t) t.the("carnivore"):reproduce { speed = 0 } end,
    check = function() return fixtures.generation("carnivore", 1):random().heading == vec(1, 0) end,
    chance = 1 / 8,
  },
  {
    name = "keeps its heading from turn to turn",
    legend = with { speed = 1 },
    given = OPEN,
    ticks = 3,
    check = function(t) return t.the("carnivore").pos == vec(0, 3) end,
    chance = 1 / 8,
  },
  {
    name = "draws a new heading when blocked, and keeps that",
    legend = with { speed = 1, heading = vec(1, 0) },
    given = OPEN,
    setup = function() world.spawn("obstacle", { at = vec(4, 3) }) end,
    ticks = 3,
    check = function(t) return t.the("carnivore").pos == vec(3, 0) end,
    chance = 1 / 7,
  },
  {
    name = "goes on the way that it last aimed when the prey is gone",
    legend = with({ speed = 1 }, { age_limit = 2 }),
    given = "C . . . .\n. . . . h\n. . . . .",
    ticks = 2,
    expect = ". . . . .\n. . C . .\n. . . . .",
  },

  -- Fights
  {
    name = "eats the loser for half its energy and 4% for each of metabolism, and steps onto its tile",
    legend = with { strength = ALWAYS_WINS },
    given = "C . h . .",
    expect = ". . C . .",
    check = has("carnivore", { energy = 149 - 2 + 49 + 71, exhaustion = 2 }),
  },
  {
    name = "rounds each part of its meal down",
    legend = with({ strength = ALWAYS_WINS, metabolism = 7 }, { energy = 14 }),
    given = "C . h",
    check = has("carnivore", { energy = 149 - 2 + 6 + 3 }),
  },
  {
    name = "stays beside its meal if too exhausted to step",
    legend = with { strength = ALWAYS_WINS, energy = 50, exhaustion = 11 },
    given = "C . h",
    expect = ". C .",
    check = has("carnivore", { energy = 49 - 1 + 49 + 71 }),
  },
  {
    name = "ends its turn with a win",
    legend = with { strength = ALWAYS_WINS, speed = 5 },
    given = "C . h . h",
    expect = ". . C . h",
  },
  {
    name = "ends its turn with a loss, which costs both 30 energy and adds 2 exhaustion",
    legend = with { strength = NEVER_WINS, speed = 5 },
    given = "C . h\n. . .",
    expect = ". C h\n. . .",
    check = function(t)
      has("carnivore", { energy = 149 - 1 - 30, exhaustion = 1 + 2 })(t)
      has("herbivore", { energy = 99 - 30, exhaustion = 2 })(t)
    end,
  },
  {
    name = "both die of a lost fight that takes their last energy",
    legend = with({ strength = NEVER_WINS, energy = 32 }, { energy = 31 }),
    given = "C . h",
    expect = ". . .",
  },
  { name = "wins 4 fights in 10 with the standard strengths", given = "C . h", check = has_eaten, chance = 0.4 },
  {
    name = "wins less against stronger prey",
    legend = with({ strength = 11 }, { strength = 12 }),
    given = "C . h",
    check = has_eaten,
    chance = 0.2,
  },
}

for strength, chance in pairs { [NEVER_WINS] = 0, [8] = 0.1, [16] = 0.9, [ALWAYS_WINS] = 1 } do
  table.insert(cases, {
    name = "wins with chance " .. chance .. " at strength " .. strength,
    legend = with { strength = strength },
    given = "C . h",
    check = has_eaten,
    chance = chance,
    runs = 500,
  })
end

return fixtures.tests(cases)
