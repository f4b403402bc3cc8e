-- Forces for things that fly. Weigh them, add them up, and give the sum to `me:steer`.
-- Each is zero when there is nothing to steer by.
local steering = {}

local NONE, UP = vec(0, 0, 0), vec(0, 0, 1)

---@param v Vec
---@return Vec
local function level(v) return vec(v.x, v.y, 0) end

---Towards the middle of a group: the further, the harder.
---@param _ Agent
---@param flock Group
---@return Vec
function steering.cohesion(_, flock) return flock:mean_offset() end

---Away from those within `gap`: from 0 at that distance to 1 on touching.
---@param _ Agent
---@param flock Group
---@param gap number
---@return Vec
function steering.separation(_, flock, gap)
  local crowd = flock:where("distance", "<", gap):mean_offset()
  return crowd / gap - crowd:unit()
end

---The change that would match a group's mean velocity.
---@param me Agent
---@param flock Group
---@return Vec
function steering.alignment(me, flock) return (flock:mean("vel") or me.vel) - me.vel end

---The change that would bring it to a speed, without turning.
---@param me Agent
---@param speed number
---@return Vec
function steering.cruise(me, speed) return me.vel:unit() * speed - me.vel end

---The change that would match a leader's velocity, and close on a point `behind` it.
---@param me Agent
---@param leader? Agent
---@param behind number
---@return Vec
function steering.follow(me, leader, behind)
  if not leader then return NONE end
  local way = me:offset(leader) - leader.vel:unit() * behind
  return leader.vel + (way / 2):limit(leader.vel:length()) - me.vel
end

---The change that would head it for a place at a speed.
---@param me Agent
---@param place? Place
---@param speed number
---@return Vec
function steering.seek(me, place, speed) return place and me:direction(place) * speed - me.vel or NONE end

---Away from a place: from 0 at `reach` to 1 on top of it.
---@param me Agent
---@param place? Place
---@param reach number
---@return Vec
function steering.flee(me, place, reach)
  return place and me:direction(place) * math.min(me:distance(place) / reach - 1, 0) or NONE
end

---Back towards a place: from 0 at `radius` to 1 at twice that.
---@param me Agent
---@param place? Place
---@param radius number
---@return Vec
function steering.stay_near(me, place, radius)
  return place and me:direction(place) * math.clamp(me:distance(place) / radius - 1, 0, 1) or NONE
end

---Upwards, by as much as it will be short of `clearance` above the ground in `time`.
---@param me Agent
---@param clearance number
---@param time number
---@return Vec
function steering.avoid_ground(me, clearance, time)
  local ahead = me.pos + me.vel * time
  return UP * math.max(world.ground_height(ahead) + clearance - ahead.z, 0)
end

---Aside and upwards, by as much as it will be short of `clearance` from a tree in `time`.
---@param me Agent
---@param clearance number
---@param time number
---@return Vec
function steering.avoid_trees(me, clearance, time)
  local ahead = me.pos + me.vel * time
  local tree = world.nearest_tree(ahead, clearance)
  if not tree then return NONE end
  local out, onward = level(ahead - tree.pos), level(me.vel):unit()
  local shortfall = math.min(tree.radius - out:length(), tree.pos.z + tree.height - ahead.z) + clearance
  return ((out - onward * out:dot(onward)):unit() + UP):unit() * shortfall
end

---Moves an agent out along `way`, and takes the part of its velocity that went the other way.
---@param me Agent
---@param way Vec
local function push(me, way)
  me:move(way)
  me.vel = me.vel - way:unit() * math.min(me.vel:dot(way:unit()), 0)
end

---Makes trees and the ground solid: call it after moving. Says whether it had met either.
---@param me Agent
---@param margin number
---@return boolean
function steering.keep_out(me, margin)
  local tree = world.nearest_tree(me, margin)
  if tree then
    local out = level(me.pos - tree.pos)
    local aside, over = tree.radius + margin - out:length(), tree.pos.z + tree.height + margin - me.z
    push(me, over < aside and UP * over or (out == NONE and vec(1, 0, 0) or out:unit()) * aside)
  end
  local depth = world.ground_height(me) + margin - me.z
  if depth > 0 then push(me, UP * depth) end
  return tree ~= nil or depth > 0
end

return steering
