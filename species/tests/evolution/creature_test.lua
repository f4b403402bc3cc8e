---One creature at (10, 10) that faces east, with the given weights and zero for the rest.
---@param weights table<integer, number>
---@param food? table<string, number[]> Where one of each kind lies.
---@param energy? number
---@return fun(t: TestHelpers)
local function scene(weights, food, energy)
  return function()
    local me = assert(world.spawn("creature", { at = vec(10, 10), energy = energy or 30 }))
    me.vel = vec(0.2, 0)
    for index, weight in pairs(weights) do
      me.weights[index] = weight
    end
    for kind, at in pairs(food or {}) do
      world.spawn(kind, { at = vec(at[1], at[2]) })
    end
  end
end

---@param t TestHelpers
---@return number
local function turn(t) return t.the("creature").vel:angle() end

---@param t TestHelpers
---@return number
local function speed(t) return t.the("creature"):distance(vec(10, 10)) end

---@return Agent parent, Agent child
local function family()
  local creatures = world.agents("creature")
  return assert(creatures:min_by("generation")), assert(creatures:max_by("generation"))
end

return tests {
  rules = require("evolution/rules"),
  world = { space = "continuous", size = { 40, 40 } },
  params = { food = 0 },
  species = {
    berry = { script = "evolution/berry" },
    toadstool = { script = "evolution/toadstool" },
    creature = { script = "evolution/creature", params = { moss = 0, risk = 0, mutation = 0 } },
  },

  {
    name = "with zero weights, walks straight past food",
    setup = scene({}, { berry = { 10, 13 }, toadstool = { 12, 9 } }),
    check = function(t) t.near(t.the("creature"):distance(vec(10.12, 10)), 0) end,
  },
  {
    name = "circles by weight 1",
    setup = scene { [1] = 1 },
    check = function(t) t.near(turn(t), 0.3 * math.tanh(1)) end,
  },
  {
    name = "turns towards a berry on its right by a positive weight 3",
    setup = scene({ [3] = 2 }, { berry = { 10, 13 } }),
    check = function(t) t.near(turn(t), 0.3 * math.tanh(1)) end,
  },
  {
    name = "turns away from a toadstool on its right by a negative weight 5",
    setup = scene({ [5] = -2 }, { toadstool = { 10, 13 } }),
    check = function(t) t.near(turn(t), -0.3 * math.tanh(1)) end,
  },
  {
    name = "does not see beyond its sight",
    setup = scene({ [3] = 2 }, { berry = { 10, 17 } }),
    check = function(t) t.near(turn(t), 0) end,
  },
  {
    name = "runs at a berry ahead by a positive weight 7",
    setup = scene({ [7] = 2 }, { berry = { 13, 10 } }),
    check = function(t) t.near(speed(t), 0.12 + 0.08 * math.tanh(1)) end,
  },
  {
    name = "slows for a toadstool ahead by a negative weight 9",
    setup = scene({ [9] = -2 }, { toadstool = { 13, 10 } }),
    check = function(t) t.near(speed(t), 0.12 - 0.08 * math.tanh(1)) end,
  },
  {
    name = "gains 30 from a berry",
    setup = scene({}, { berry = { 10.5, 10 } }),
    check = function(t)
      t.near(t.the("creature").energy, 30 + 30 - 0.4)
      t.equal(world.count("berry"), 0)
      t.near(world.state.berry_share, 0.5025)
    end,
  },
  {
    name = "loses 20 to a toadstool",
    setup = scene({}, { toadstool = { 10.5, 10 } }),
    check = function(t)
      t.near(t.the("creature").energy, 30 - 20 - 0.4)
      t.equal(world.count("toadstool"), 0)
      t.near(world.state.berry_share, 0.4975)
    end,
  },
  {
    name = "loses 20 to a berry after the swap",
    setup = scene({}, { berry = { 10.5, 10 } }),
    press = "s",
    check = function(t) t.near(t.the("creature").energy, 30 - 20 - 0.4) end,
  },
  {
    name = "gains 30 from a toadstool after the swap",
    setup = scene({}, { toadstool = { 10.5, 10 } }),
    press = "s",
    check = function(t) t.near(t.the("creature").energy, 30 + 30 - 0.4) end,
  },
  {
    name = "shares the moss equally",
    species = { creature = { count = 5, params = { moss = 10 } } },
    check = function(t) t.near(world.agents("creature"):mean("energy"), 30 + 2 - 0.4) end,
  },
  {
    name = "starves when its energy is gone",
    setup = scene({}, {}, 0.4),
    check = function(t) t.equal(world.count("creature"), 0) end,
  },
  {
    name = "dies by accident, with chance `risk`",
    species = { creature = { count = 1, params = { risk = 0.02 } } },
    chance = 0.02,
    check = function() return world.count("creature") == 0 end,
  },
  {
    name = "at 60 energy, gives half to a child with its weights and nearly its hue",
    setup = scene({ [3] = 2, [5] = -1 }, {}, 62.4),
    check = function(t)
      local parent, child = family()
      t.equal(child.generation, 1)
      t.near(parent.energy, 31)
      t.near(child.energy, 31)
      t.equal(child.weights, parent.weights)
      t.near(child.hue, parent.hue, 0.05)
    end,
  },
  {
    name = "a child's weight mutates with chance `mutation`",
    species = { creature = { params = { mutation = 0.3 } } },
    setup = scene({}, {}, 70),
    chance = 0.3,
    check = function()
      local parent, child = family()
      return child.weights[3] ~= parent.weights[3]
    end,
  },
}
