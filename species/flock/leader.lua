-- The leader is the player's bird. An autopilot flies it until an arrow is pressed. It neither eats nor tires.
local steering = require("lib.steering")

local UP = vec(0, 0, 1)
local CEILING = 90
---Seconds for which the autopilot may lead before a score no longer counts.
local GRACE = 3

---How much the autopilot wants a swarm: more if the flock needs it, and less if it is far or behind.
---@param me Agent
---@param swarm Agent
---@return number
local function appeal(me, swarm)
  local need = swarm.kind == "fun" and 1.1 - world.state.confidence / 100 or 1
  local is_spoilt = swarm.kind == "poisonous" or swarm:nearby("swarm", 35):where("kind", "==", "poisonous"):count() > 0
  if is_spoilt and me:params().caution > 0 then return 0 end
  return need / (me:distance(swarm) + 60 - 30 * me:direction(swarm):dot(me.vel:unit()))
end

---@param me Agent
---@return Agent?
local function best_swarm(me)
  local best, most = nil, 0
  for swarm in me:nearby("swarm"):each() do
    local wanted = appeal(me, swarm)
    if wanted > most then
      best, most = swarm, wanted
    end
  end
  return best
end

---@param me Agent
---@param p Params
---@return Vec
local function autopilot(me, p)
  if me.age % 15 == 0 or not (me.goal and me.goal.alive) then me.goal = best_swarm(me) end
  local poison = me:nearby("swarm", 70):where("kind", "==", "poisonous"):nearest()
  return (steering.seek(me, me.goal, p.speed) + p.caution * steering.flee(me, poison, 70)):limit(p.turn)
end

---@param me Agent
---@param p Params
---@return Vec
local function player(me, p)
  local arrows = world.arrows()
  return UP:cross(me.vel):unit() * (arrows.x * p.turn) + UP * (2 * (-arrows.y * p.climb - me.vel.z))
end

return species {
  extends = require("lib.flock.flier"),
  look = { shape = "bird", size = 2.1, color = "#ff8c2b" },
  keys = { arrows = "turn, climb and dive", shift = "hurry", enter = "autopilot" },
  params = {
    turn = param(15, { min = 0, max = 30, doc = "the force with which it turns" }),
    climb = param(8, { min = 0, max = 15, doc = "metres a second that it climbs or dives" }),
    caution = param(45, { min = 0, max = 100, doc = "the weight that the autopilot gives to avoiding poison" }),
  },
  state = { is_played = false, goal = ref() },

  step = function(me, p)
    me.is_played = world.key_held("arrows") or (me.is_played and not world.key_pressed("enter"))
    if not me.is_played and world.time > GRACE then world.state.was_helped = true end
    local speed = world.key_held("shift") and 1.5 * p.speed or p.speed
    local too_high = math.max(me.z - world.ground_height(me) - CEILING, 0)
    me:fly((me.is_played and player(me, p) or autopilot(me, p)) + 2 * steering.cruise(me, speed) - UP * too_high)
  end,
}
