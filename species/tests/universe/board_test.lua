-- The rules of the board. Who beats whom there is in board_meetings_test.lua.
local board = require("lib.board")

---A board of 5 x 5 cells with one organism in the middle.
---@param symbol string
---@return string
local function alone(symbol) return ".....\n.....\n.." .. symbol .. "..\n.....\n....." end

---A check that an animal has gone a number of steps from the middle.
---@param steps integer
---@return fun(t: TestHelpers): boolean
local function has_gone(steps)
  return function(t) return t.the("animal"):distance(vec(2, 2)) == steps end
end

---@param x integer
---@param y integer
---@return fun(): boolean
local function is_taken(x, y)
  return function() return world.cell(vec(x, y)):occupant() ~= nil end
end

---@param count integer
---@return fun(): boolean
local function holds(count)
  return function() return world.count() == count end
end

---@param name string
---@param presses integer[] The turns in which P is pressed, from 1.
---@param turn integer
---@param strength number What the human should have in that turn.
---@return table
local function power(name, presses, turn, strength)
  local events = {}
  for _, pressed in ipairs(presses) do
    table.insert(events, { at = pressed - 1, press = "p" })
  end
  return {
    name = name,
    space = "grid",
    given = "H",
    events = events,
    ticks = turn,
    check = function(t) t.equal(t.the("human").strength, strength) end,
  }
end

return board.tests {
  { name = "a wolf steps to a neighbouring cell", given = alone("W"), check = has_gone(1) },
  { name = "so does a fox", given = alone("F"), check = has_gone(1) },
  { name = "so does a cyber sheep with no borch about", given = alone("C"), check = has_gone(1) },
  { name = "a sheep picks one of 8 cells", space = "grid", given = alone("S"), chance = 1 / 8, check = is_taken(1, 1) },
  { name = "a sheep picks one of 6 cells", space = "hex", given = alone("S"), chance = 1 / 6, check = is_taken(1, 1) },
  { name = "a taken cell is as likely as a free one", given = "g S .", expect = "S . .", chance = 0.5 },
  { name = "with nowhere to go, an animal stays", given = "S", expect = "S" },

  {
    name = "the higher initiative moves first, and so wins a tie",
    given = "S W",
    setup = function(t) t.the("sheep").strength = 9 end,
    expect = "W .",
  },
  {
    name = "with equal initiative, the longest-lived moves first",
    given = "H .",
    idle = "S",
    events = {
      { at = 1, spawn = { sheep = { agents = { { at = { 1, 0 }, strength = 5 } } } } },
      { at = 1, press = "right" },
    },
    ticks = 2,
    expect = ". H",
  },
  { name = "plants act after animals", given = "b . W", expect = "b . ." },

  { name = "with no free cell there is no child", given = "S S", check = holds(2) },
  { name = "a child appears beside its parents only", given = "S * g .", idle = "S", expect = "S S g ." },
  {
    name = "a child has its kind's base strength",
    given = "S * .",
    idle = "S",
    setup = function(t) t.the("sheep").strength = 10 end,
    check = function(t) t.equal(world.cell(vec(2, 0)):occupant().strength, 4) end,
  },

  { name = "a plant seeds with the chance that is set", given = "g .", seeding = 0.3, expect = "g g", chance = 0.3 },
  { name = "it seeds once a turn", given = alone("g"), seeding = 1, check = holds(2) },
  {
    name = "it picks a free neighbouring cell at random",
    given = ". u .",
    seeding = 1,
    expect = "u u .",
    chance = 0.5,
  },
  { name = "it does not seed onto or past another", given = "w g .", seeding = 1, expect = "w g g" },
  { name = "borch seeds too", given = "b . .", seeding = 1, expect = "b b ." },
  { name = "sowthistle tries three times", given = alone("s"), seeding = 1, check = holds(4) },
  { name = "each of its tries has the chance", given = alone("s"), seeding = 0.3, chance = 0.7 ^ 3, check = holds(1) },

  { name = "a fox steps away from something stronger", given = "w F .", expect = "w . F" },
  { name = "a fox with only stronger neighbours stays", given = "w F *", idle = "S", expect = "w F S" },
  {
    name = "a fox steps onto something just as strong",
    given = "F g",
    setup = function(t) t.the("grass").strength = 3 end,
    expect = ". F",
  },
  { name = "a turtle stays put in 75% of turns", given = alone("T"), chance = 0.75, check = has_gone(0) },
  { name = "a turtle steps in the rest", given = alone("T"), chance = 0.25, check = has_gone(1) },
  { name = "a turtle sends a weak attacker back", given = "S *", idle = "T", expect = "S T" },
  { name = "an antelope moves 2 cells", given = alone("A"), check = has_gone(2) },
  { name = "an antelope with no free cell cannot dodge", given = "W *", idle = "A", expect = ". W" },
  {
    name = "an antelope dodges a weaker attacker too",
    given = "W * .",
    idle = "A",
    setup = function(t) t.the("wolf").strength = 1 end,
    expect = ". W A",
    chance = 0.5,
  },
  { name = "a cyber sheep heads for the nearest borch", given = "b . . . C . . b", expect = "b . . . . C . b" },

  {
    name = "borch kills the animals on all 8 sides, and none further off",
    space = "grid",
    given = "H H H H \n H b H H \n H H H H",
    expect = ". . . H \n . b . H \n . . . H",
  },
  {
    name = "borch kills the animals on all 6 sides, and none further off",
    space = "hex",
    given = "H H H H \n H b H H \n H H H H",
    expect = "H . . H \n . b . H \n H . . H",
  },
  { name = "borch spares plants and a cyber sheep", given = "g b *", idle = "C", expect = "g b C" },
  { name = "borch kills a human with the power", given = "H b", press = "p", expect = ". b" },

  { name = "the human goes left", given = alone("H"), press = "left", check = is_taken(1, 2) },
  { name = "the human goes right", given = alone("H"), press = "right", check = is_taken(3, 2) },
  { name = "the human goes up", given = alone("H"), press = "up", check = is_taken(2, 1) },
  { name = "the human goes down", given = alone("H"), press = "down", check = is_taken(2, 3) },
  { name = "the human goes up from an odd row", given = ". . \n H .", press = "up", expect = "H . \n . ." },
  { name = "two arrows make no diagonal", given = alone("H"), press = { "left", "up" }, check = is_taken(1, 2) },
  { name = "the human stays with no arrow", given = ". H .", expect = ". H ." },
  { name = "the human stays at a wall", given = "H .", press = "left", expect = "H ." },
  { name = "the human dies at Q, and the rest go on", given = "H g . W", press = "q", expect = ". g W ." },

  power("the power adds 10 in its first turn", { 1 }, 1, 15),
  power("it adds 9 in the second", { 1 }, 2, 14),
  power("it adds 6 in the fifth", { 1 }, 5, 11),
  power("it is over in the sixth", { 1 }, 6, 5),
  power("it cannot be restarted while it lasts", { 1, 3 }, 3, 13),
  power("it is locked in the sixth turn", { 1, 6 }, 6, 5),
  power("it is locked in the tenth", { 1, 10 }, 10, 5),
  power("it is free in the eleventh", { 1, 11 }, 11, 15),
}
