local AHEAD = vec(17, 0, 0)

local function put(species, at, more)
  local agent = world.spawn(species, { at = at, vel = AHEAD })
  for name, value in pairs(more or {}) do
    agent[name] = value
  end
  return agent
end

local function meal(kind, health, confidence, score)
  return {
    name = "a bird eats a " .. kind .. " butterfly",
    species = { bird = { params = { drain = 0 } } },
    setup = function() put("bird", vec(0, 0, 40), { health = 50, prey = put(kind, vec(1, 0, 40)) }) end,
    check = function(t)
      t.equal({ world.count(kind), t.the("bird").health }, { 0, health })
      t.near(world.state.confidence, confidence)
      t.equal(world.state.score, score)
    end,
  }
end

local function steered(key, check)
  return {
    name = "the leader obeys " .. key,
    events = { { every = 1, press = key } },
    ticks = 30,
    setup = function() put("leader", vec(0, 0, 40)) end,
    check = function(t) return t.the("leader").is_played and check(t.the("leader")) end,
  }
end

return tests {
  world = { space = "continuous", size = { 100, 100, 100 }, edges = "open" },
  time_step = 1 / 30,
  rules = rules { state = { confidence = 50, score = 100, was_helped = false } },
  species = {
    leader = { script = "flock/leader" },
    bird = { script = "flock/bird" },
    swarm = { script = "flock/swarm" },
    healthy = { script = "flock/healthy" },
    fun = { script = "flock/fun" },
    poisonous = { script = "flock/poisonous" },
  },

  meal("healthy", 85, 50.2, 110),
  meal("fun", 50, 51, 125),
  meal("poisonous", 25, 50, 85),
  steered("right", function(me) return me.y > 3 and math.abs(me.z - 40) < 0.01 end),
  steered("left", function(me) return me.y < -3 end),
  steered("up", function(me) return me.z > 42 and me.y == 0 end),
  steered("down", function(me) return me.z < 38 end),
  {
    name = "a bird cannot tell the kinds apart",
    species = { bird = { params = { appetite = 30 } } },
    setup = function()
      put("bird", vec(0, 0, 40), { health = 1 })
      put("healthy", vec(10, 5, 40))
      put("poisonous", vec(10, -5, 40))
    end,
    check = function(t) return t.the("bird").prey.species == "poisonous" end,
    chance = 0.5,
  },
  {
    name = "health drains with time",
    species = { bird = { params = { drain = 2, tiring = 0 } } },
    ticks = 60,
    setup = function() put("bird", vec(0, 0, 40)) end,
    check = function(t) t.near(t.the("bird").health, 96) end,
  },
  {
    name = "a starved bird falls to the ground, and the flock loses confidence once",
    ticks = 150,
    setup = function() put("bird", vec(0, 0, 30), { health = 0.01 }) end,
    check = function(t) t.equal({ world.count("bird"), world.state.confidence }, { 0, 43 }) end,
  },
  {
    name = "a bird that is left behind is lost, and so is confidence",
    setup = function()
      put("leader", vec(150, 0, 40))
      put("bird", vec(0, 0, 40))
    end,
    check = function(t) t.equal({ world.count("bird"), world.state.confidence }, { 0, 43 }) end,
  },
  {
    name = "with no confidence the flock scatters",
    ticks = 600,
    setup = function()
      world.state.confidence = 0
      put("leader", vec(0, 0, 40))
      for _ = 1, 5 do
        put("bird", vec(0, 0, 40) + 5 * world.random_direction())
      end
    end,
    check = function(t) t.equal(world.count("bird"), 0) end,
  },
  {
    name = "butterflies stay with their swarm, and go with it",
    events = { { at = 99, kill = { swarm = 1 } } },
    ticks = 101,
    setup = function()
      put("swarm", vec(0, 0, 40), { kind = "fun" })
      put("swarm", vec(90, 0, 40), { kind = "fun" })
    end,
    check = function(t) t.equal({ world.count("fun"), t.the("swarm"):nearby("fun", 14):count() }, { 44, 44 }) end,
  },
}
