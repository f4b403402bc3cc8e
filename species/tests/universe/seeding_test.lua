local field = require("lib.field")

---Grass in the middle, and a ring of young plants at a distance from it.
---@param radius number
---@return table
local function ringed(radius)
  local cast = { { "grass", 400 } }
  for step = 1, 36 do
    local place = vec(400, 300) + vec(radius, 0):rotate(step * math.pi / 18)
    table.insert(cast, { "guarana", place.x, place.y, after = 149 })
  end
  return cast
end

local cases = {
  {
    name = "a plant does not try again before 10 s, and nor does its seedling",
    cast = { { "grass", 400 } },
    ticks = 299,
    runs = 50,
    check = function() return world.count("grass") <= 2 end,
  },
  {
    name = "it has tried twice by 10 s",
    cast = { { "grass", 400 } },
    ticks = 301,
    chance = 0.25,
    runs = 300,
    check = field.counts("grass", 1),
  },
  {
    name = "a seedling is 100 units away, and of the next generation",
    cast = { { "grass", 400 } },
    ticks = 151,
    check = function(t)
      for seedling in field.who(1):nearby():each() do
        t.near(seedling:distance(field.who(1)), 100, 1e-6)
        t.equal(seedling.generation, 1)
      end
    end,
  },
  {
    name = "a seed that lands outside is lost, as three in four are from a corner",
    cast = { { "grass", 0, 0 } },
    ticks = 151,
    chance = 0.5 / 4,
    runs = 400,
    check = field.counts("grass", 2),
  },
  {
    name = "a seed whose body would overlap a plant's is lost",
    cast = ringed(145),
    ticks = 151,
    check = field.counts("grass", 1),
  },
  {
    name = "one that lands just clear of them grows",
    cast = ringed(151),
    ticks = 151,
    chance = 0.5,
    runs = 100,
    check = field.counts("grass", 2),
  },
}

for _, kind in ipairs { "grass", "guarana", "wolf_berries", "sosnowski_borch" } do
  local cast = { { kind, 400 } }
  table.insert(
    cases,
    { name = kind .. " does not seed before 5 s", cast = cast, ticks = 149, check = field.counts(kind, 1) }
  )
  table.insert(cases, {
    name = kind .. " seeds at 5 s with chance 0.5",
    cast = cast,
    ticks = 151,
    chance = 0.5,
    runs = 500,
    check = field.counts(kind, 2),
  })
end
return field.tests(cases)
