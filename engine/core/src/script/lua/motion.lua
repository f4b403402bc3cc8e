-- An agent's methods for moving, and for measuring the way to a place.
local errors = require("errors")
local ffi = require("ffi")
local handles = require("handles")
local model = require("model")
local native = require("native")
local warnings = require("warnings")

local C, ctx, ok, vec_type = native.C, native.ctx, native.ok, native.vec_type
local actor, asker, place, istype = handles.actor, handles.asker, handles.place, ffi.istype

local agent_type, readable, abs, min, sqrt = native.agent_type, handles.readable, math.abs, math.min, math.sqrt

local methods = {}

function methods.move(me, offset)
  local row = actor(me, "move")
  if not istype(vec_type, offset) then errors.argument("move", "a vec", offset) end
  return row ~= nil and ok(C.move_by(ctx, row, offset.x, offset.y, offset.z)) ~= 0
end

function methods.move_to(me, target)
  local row = actor(me, "move_to")
  local x, y, z = place("move_to", target)
  return row ~= nil and ok(C.move_to(ctx, row, x, y, z)) ~= 0
end

---@param name string
---@param sign 1|-1
---@param me any
---@param target any
---@param length any
---@return boolean
local function move_along(name, sign, me, target, length)
  local row = actor(me, name)
  local x, y, z = place(name, target)
  length = length == nil and 1 or errors.not_negative(name, length, "a distance")
  if math.floor(length) ~= length and (model.space == "grid" or model.space == "hex") then
    local note = "the fraction is dropped; to move now and then, test me:chance(fraction)"
    warnings.warn("on a board, `" .. name .. "` takes a whole number of steps", note, length)
  end
  return row ~= nil and ok(C.move_along(ctx, row, x, y, z, sign, length)) ~= 0
end

function methods.move_towards(me, target, length) return (move_along("move_towards", 1, me, target, length)) end

function methods.move_away(me, target, length) return (move_along("move_away", -1, me, target, length)) end

function methods.wander(me)
  local row = actor(me, "wander")
  return row ~= nil and ok(C.wander(ctx, row)) ~= 0
end

function methods.steer(me, force)
  local row = actor(me, "steer")
  if not istype(vec_type, force) then errors.argument("steer", "a force, as a vec", force) end
  return row ~= nil and ok(C.steer(ctx, row, force.x, force.y, force.z)) ~= 0
end

function methods.offset(me, target)
  ok(C.distance_to(ctx, asker(me, "offset"), place("offset", target)))
  return (vec_type(ctx.x, ctx.y, ctx.z))
end

function methods.direction(me, target)
  ok(C.direction_to(ctx, asker(me, "direction"), place("direction", target)))
  return (vec_type(ctx.x, ctx.y, ctx.z))
end

function methods.distance(me, target)
  local row = asker(me, "distance")
  if model.space ~= "continuous" or not istype(agent_type, target) then
    return (ok(C.distance_to(ctx, row, place("distance", target))))
  end
  -- A filter asks this of every neighbour. It gives the bits of `Geometry::way`, with no call and no branch.
  local from, to, period = readable(me, "distance"), readable(target, "distance"), model.period
  local x, y, z = abs(to.x - from.x), abs(to.y - from.y), abs(to.z - from.z)
  x, y, z = min(x, period[1] - x), min(y, period[2] - y), min(z, period[3] - z)
  return (sqrt(x * x + y * y + z * z))
end

return { methods = methods }
