-- A creature is steered by two neurons, whose weights it inherits. It never learns, and cannot sense poison.
local TOP_SPEED, TOP_TURN, REACH = 0.2, 0.3, 0.8
local UPKEEP, MEAL, BIRTH_ENERGY = 0.4, 30, 60
local WEIGHT_NAMES = {
  "turn: always",
  "turn: berry ahead",
  "turn: berry on the right",
  "turn: toadstool ahead",
  "turn: toadstool on the right",
  "run: always",
  "run: berry ahead",
  "run: berry on the right",
  "run: toadstool ahead",
  "run: toadstool on the right",
}

---Where the nearest of a kind lies: x is ahead and y to the right. Its length fades from 1 to 0 with distance.
---@param me Agent
---@param kind string
---@param sight number
---@return Vec
local function see(me, kind, sight)
  local food = me:nearest(kind, sight)
  if not food then return vec(0, 0) end
  local offset = me:offset(food)
  return offset:unit():rotate(-me.vel:angle()) * (1 - offset:length() / sight)
end

---Weighs a constant and the four senses by the five weights from `first` on, and gives -1 to 1.
---@param weights number[]
---@param first integer
---@param berry Vec
---@param toadstool Vec
---@return number
local function neuron(weights, first, berry, toadstool)
  local from_berry = weights[first + 1] * berry.x + weights[first + 2] * berry.y
  local from_toadstool = weights[first + 3] * toadstool.x + weights[first + 4] * toadstool.y
  return math.tanh(weights[first] + from_berry + from_toadstool)
end

---@param me Agent
---@param p Params
local function walk(me, p)
  local berry, toadstool = see(me, "berry", p.sight), see(me, "toadstool", p.sight)
  local weights = me.weights
  local turn = TOP_TURN * neuron(weights, 1, berry, toadstool)
  local speed = TOP_SPEED * (0.6 + 0.4 * neuron(weights, 6, berry, toadstool))
  me.vel = vec(speed, 0):rotate(me.vel:angle() + turn)
  me:move(me.vel)
end

---It eats whatever it bumps into, and the world keeps a running average of what is eaten.
---@param me Agent
---@param p Params
local function eat(me, p)
  local food = me:nearest("food", REACH)
  if not food then return end
  me:kill(food, "eaten")
  me.energy = me.energy + (food:is(world.state.poison) and -p.harm or MEAL)
  world.state.berry_share = 0.995 * world.state.berry_share + (food:is("berry") and 0.005 or 0)
end

---@param me Agent
local function face_anywhere(me) me.vel = TOP_SPEED * world.random_direction() end

return species {
  spaces = { "continuous" },
  look = {
    image = "sprites/creature.svg",
    size = 1.8,
    tint = true,
    turn = "rotate",
    color = function(me) return me.hue end,
    colors = { "#ff6b5e", "#ffa94d", "#ffe86b", "#6fe3c1", "#5cb8ff", "#b197fc", "#ffffff" },
  },
  params = {
    mutation = param(0.3, { min = 0, max = 1, doc = "the chance that each weight changes at a birth" }),
    sight = param(6, { min = 1, max = 20, doc = "how far it sees food" }),
    harm = param(20, { min = 0, max = 60, doc = "the energy that poison takes" }),
    moss = param(35, { min = 0, max = 70, doc = "the energy that all creatures share in each tick" }),
    risk = param(0.004, { min = 0, max = 0.02, doc = "the chance of a fatal accident in each tick" }),
  },
  state = { energy = 30 },
  genes = {
    weights = gene(0, {
      length = 10,
      names = WEIGHT_NAMES,
      min = -4,
      max = 4,
      sd = 1,
      rate = "mutation",
      doc = "how much each sense makes it turn right, and run",
    }),
    hue = gene(0.5, { min = 0, max = 1, sd = 0.01, doc = "its colour, which has no effect" }),
  },

  init = face_anywhere,
  born = face_anywhere,

  step = walk,

  interact = function(me, p)
    eat(me, p)
    me.energy = me.energy + p.moss / world.count("creature") - UPKEEP
    if me.energy <= 0 then return me:die("starved") end
    if me:chance(p.risk) then return me:die("accident") end
    if me.energy >= BIRTH_ENERGY then
      me.energy = me.energy / 2
      me:reproduce { energy = me.energy }
    end
  end,
}
