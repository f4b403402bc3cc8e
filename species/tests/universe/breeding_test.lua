local field = require("lib.field")

local PAIR = { { "sheep", 400 }, { "sheep", 440 } }
local STRENGTH = { wolf = 9, sheep = 4, fox = 3, turtle = 2, antelope = 4, cyber_sheep = 11 }

---@return Agent
local function child() return world.agents():max_by("id") end

---A pair, and enough turtles in a far corner to make up a number of animals. Those are too young to breed.
---@param animals integer
---@return table
local function crowd(animals)
  local cast = { PAIR[1], PAIR[2] }
  for _ = 3, animals do
    table.insert(cast, { "turtle", 0, 0, after = 148 })
  end
  return cast
end

local cases = {
  { name = "founders are not ready before 5 s", cast = PAIR, ticks = 149, check = field.counts("sheep", 2) },
  {
    name = "two that do not touch have no child",
    cast = { { "sheep", 400 }, { "sheep", 451 } },
    still = true,
    ticks = 160,
    check = field.counts("sheep", 2),
  },
  {
    name = "both must be ready",
    cast = { { "sheep", 400 }, { "sheep", 440, after = 100 } },
    still = true,
    ticks = 249,
    check = field.counts("sheep", 2),
  },
  { name = "parents rest for 5 s", cast = PAIR, still = true, ticks = 299, check = field.counts("sheep", 3) },
  { name = "then they breed again", cast = PAIR, still = true, ticks = 302, check = field.counts("sheep", 4) },
  {
    name = "both parents rest, so three that touch have one child",
    cast = { { "sheep", 400 }, { "sheep", 420 }, { "sheep", 440 } },
    still = true,
    ticks = 160,
    check = field.counts("sheep", 4),
  },
  {
    name = "a newborn is not ready, so a ready animal does not head for it",
    cast = { { "sheep", 100 }, { "sheep", 700, generation = 1, after = 160 } },
    ticks = 309,
    check = field.ends_at(100),
  },
  {
    name = "a child appears 100 units from a parent",
    cast = PAIR,
    still = true,
    ticks = 151,
    check = function(t)
      local first, second = child():distance(field.who(1)), child():distance(field.who(2))
      t.near(math.min(math.abs(first - 100), math.abs(second - 100)), 0, 1e-6)
    end,
  },
  {
    name = "it appears in a random direction",
    cast = { { "sheep", 400 }, { "sheep", 400 } },
    still = true,
    ticks = 151,
    chance = 0.25,
    runs = 400,
    check = function() return child().x > 400 and child().y < 300 end,
  },
  {
    name = "parents in a corner have their child within the walls",
    cast = { { "sheep", 0, 0 }, { "sheep", 0, 0 } },
    ticks = 151,
    check = function(t) t.near(child().pos:length(), 100, 1e-6) end,
  },
  {
    name = "a child's generation is its parents' plus 1",
    cast = { { "sheep", 400, generation = 2 }, { "sheep", 440, generation = 2 } },
    ticks = 151,
    check = function(t) t.equal(child().generation, 3) end,
  },
  {
    name = "of parents that differ, a child's generation follows either",
    cast = { { "sheep", 400, generation = 4 }, { "sheep", 440 } },
    ticks = 151,
    runs = 200,
    chance = 0.5,
    check = function()
      local generation = world.agents():max_by("id").generation
      assert(generation == 1 or generation == 5)
      return generation == 1
    end,
  },
  {
    name = "a child is born among 191 animals",
    cast = crowd(191),
    still = true,
    ticks = 151,
    runs = 1,
    check = field.counts("sheep", 3),
  },
  {
    name = "none is born among 192",
    cast = crowd(192),
    still = true,
    ticks = 151,
    runs = 1,
    check = field.counts("sheep", 2),
  },
}

for kind, strength in pairs(STRENGTH) do
  table.insert(cases, {
    name = "at 5 s, a strong pair of " .. kind .. " has one child of strength " .. strength,
    cast = { { kind, 400, strength = 20 }, { kind, 440, strength = 20 } },
    ticks = 151,
    runs = 5,
    check = function(t) t.equal({ world.count(kind), child().strength, child().generation }, { 3, strength, 1 }) end,
  })
end
return field.tests(cases)
