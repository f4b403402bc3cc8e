-- A bird weighs its flock, its leader and its prey. It eats any butterfly that it sees, and falls when it starves.
local steering = require("lib.steering")

local GRAVITY = vec(0, 0, -9.8)
local BEAK = 1.8

---@param change number
local function hearten(change) world.state.confidence = math.clamp(world.state.confidence + change, 0, 100) end

---@param me Agent
---@param butterfly Agent
local function eat(me, butterfly)
  local taste = butterfly:params()
  me:kill(butterfly, "eaten")
  me:sound(taste.sound)
  me.health = math.min(me.health + taste.health, 100)
  world.state.score = math.max(world.state.score + taste.points, 0)
  hearten(taste.confidence)
end

---Keeps after one butterfly for as long as it is in sight. The hungrier, the sooner it picks one.
---@param me Agent
---@param p Params
local function hunt(me, p)
  local prey = me.prey
  if prey and prey.alive and me:distance(prey) < BEAK then eat(me, prey) end
  if not (prey and prey.alive and me:distance(prey) <= p.sight) then
    local is_looking = me:chance(p.appetite * world.time_step * (1.05 - me.health / 100))
    me.prey = is_looking and me:nearby("butterfly", p.sight):random() or nil
  end
end

---@param me Agent
---@param p Params
---@param leader? Agent
---@return Vec
local function urges(me, p, leader)
  local flock, trust = me:nearby("flier", 12), world.state.confidence / 100
  local own = p.separation * steering.separation(me, flock, 4) + p.whim * me.whim + steering.cruise(me, p.speed) / 2
  if trust == 0 then return own + 20 * steering.flee(me, leader, 2 * p.lost_at) end
  if me.prey then return own + p.seek * steering.seek(me, me.prey, p.speed) end
  local together = p.cohesion * steering.cohesion(me, flock) + p.alignment * steering.alignment(me, flock)
  return own + together + p.follow * trust * steering.follow(me, leader, 5)
end

---@param me Agent
local function fall(me)
  me:steer(GRAVITY - me.vel / 2)
  if me:keep_out() then
    me:sound("thud")
    me:die("starved")
  end
end

return species {
  extends = require("lib.flock.flier"),
  look = {
    shape = "bird",
    size = 1.7,
    color = function(me) return 1 - me.health / 50 end,
    colors = { "#f6f4ee", "#d9b79a", "#6b4a44" },
  },
  params = {
    cohesion = param(0.3, { min = 0, max = 5, doc = "the weight of keeping with its neighbours" }),
    separation = param(26, { min = 0, max = 60, doc = "the weight of not crowding them" }),
    alignment = param(0.5, { min = 0, max = 5, doc = "the weight of flying their way" }),
    follow = param(2.6, { min = 0, max = 8, doc = "the weight of following the leader, at full confidence" }),
    seek = param(5, { min = 0, max = 10, doc = "the weight of chasing its butterfly" }),
    whim = param(4, { min = 0, max = 20, doc = "the weight of going its own way" }),
    sight = param(24, { min = 0, max = 80, doc = "metres at which it sees a butterfly" }),
    appetite = param(8, { min = 0, max = 30, doc = "looks for a butterfly each second, when starving" }),
    drain = param(1.5, { min = 0, max = 10, doc = "health lost each second at first" }),
    tiring = param(0.4, { min = 0, max = 2, doc = "the share by which that grows each minute" }),
    lost_at = param(140, { min = 20, max = 500, doc = "metres from the leader at which it is lost" }),
    grief = param(7, { min = 0, max = 50, doc = "confidence that the flock loses with it" }),
  },
  state = { health = 100, prey = ref(), whim = vec(0, 0, 0) },

  step = function(me, p)
    if me.health == 0 then return fall(me) end
    local leader = me:nearest("leader")
    me.whim = (me.whim + world.random_direction() * 0.12):limit(1)
    if world.state.confidence > 0 then hunt(me, p) end
    me:fly(urges(me, p, leader))
    me.health = math.max(me.health - p.drain * (1 + p.tiring * world.time / 60) * world.time_step, 0)

    local is_lost = leader and me:distance(leader) > p.lost_at
    if me.health == 0 or is_lost then
      me:log(is_lost and "was left behind" or "fell")
      me:sound("cry")
      hearten(-p.grief)
    end
    if is_lost then me:die("lost") end
  end,
}
