-- An agent's methods for steering. Each force is the change from its velocity to the one it wants,
-- at its body's top speed, after Craig Reynolds. With nothing to steer by, a force is zero.
local fault = require("fault")
local ffi = require("ffi")
local groups = require("groups")
local handles = require("handles")
local model = require("model")
local native = require("native")

local C, ctx, ok, vec_type = native.C, native.ctx, native.ok, native.vec_type
local asker, find, sqrt = handles.asker, handles.find, math.sqrt

local methods = {}

---The force that turns an agent along the vector that the engine has just given, or against it.
---@param me any
---@param sense 1|-1
---@return any
local function along_answer(me, sense)
  local x, y, z = ctx.x, ctx.y, ctx.z
  local length = sqrt(x * x + y * y + z * z)
  if length == 0 then return vec_type(0, 0, 0) end
  local row = find(me)
  local scale = sense * model.species[row.species].max_speed / length
  return vec_type(x * scale - row.vx, y * scale - row.vy, z * scale - row.vz)
end

---@param name string
---@param sense 1|-1
---@param me any
---@param target any
---@return any
local function pursue(name, sense, me, target)
  local row = asker(me, name)
  if target == nil then return vec_type(0, 0, 0) end
  ok(C.way(ctx, row, handles.place(name, target)))
  return along_answer(me, sense)
end

function methods.seek(me, target) return pursue("seek", 1, me, target) end

function methods.flee(me, target) return pursue("flee", -1, me, target) end

function methods.cohere(me, group)
  asker(me, "cohere")
  ok(C.mean_offset(ctx, groups.argument("cohere", group)))
  return along_answer(me, 1)
end

function methods.separate(me, group)
  asker(me, "separate")
  ok(C.repulsion(ctx, groups.argument("separate", group)))
  return along_answer(me, 1)
end

function methods.align(me, group)
  asker(me, "align")
  ok(C.total(ctx, groups.argument("align", group), model.columns.vel))
  return along_answer(me, 1)
end

function methods.steer(me, force)
  local row = handles.actor(me, "steer")
  if not ffi.istype(vec_type, force) then fault.argument("steer", "a force, as a vec", force) end
  return row ~= nil and ok(C.steer(ctx, row, force.x, force.y, force.z)) ~= 0
end

return { methods = methods }
