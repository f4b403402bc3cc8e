local KINDS = {
  "wolf",
  "sheep",
  "fox",
  "turtle",
  "antelope",
  "cyber_sheep",
  "grass",
  "sowthistle",
  "guarana",
  "wolf_berries",
  "sosnowski_borch",
}

-- Bodies are shrunk to points, so that nobody dies in the first tick.
local cast = { human = { script = "universe/human", count = 1, body = { radius = 1e-6 } } }
for _, kind in ipairs(KINDS) do
  cast[kind] = { script = "universe/" .. kind, body = { radius = 1e-6 } }
end

---@return Agent
local function last_founder() return world.agents():max_by("id") end

local suite = {
  rules = require("rules"),
  world = { space = "continuous", size = { 800, 600 } },
  time_step = 1 / 30,
  params = { founders = 1 },
  species = cast,

  {
    name = "there is one human and 50 others, all of generation 0",
    params = { founders = 50 },
    check = function(t)
      t.equal({ world.count("human"), world.count(), world.agents():max("generation") }, { 1, 51, 0 })
    end,
  },
  {
    name = "no two founders touch",
    params = { founders = 50 },
    setup = function()
      for founder in world.agents():each() do
        assert(founder:distance(assert(founder:nearest())) > 50)
      end
    end,
    check = function(t) t.equal(world.count(), 51) end,
  },
  {
    name = "a founder is as likely in one quarter of the field as in another",
    chance = 0.25,
    check = function() return last_founder().x > 400 and last_founder().y < 300 end,
  },
  {
    name = "the world goes on without the human",
    press = "q",
    ticks = 10,
    check = function(t) t.equal({ world.count("human"), world.tick }, { 0, 10 }) end,
  },
}

for _, kind in ipairs(KINDS) do
  table.insert(suite, {
    name = "one founder in 11 is " .. kind,
    chance = 1 / 11,
    runs = 800,
    check = function() return last_founder().species == kind end,
  })
end
return tests(suite)
