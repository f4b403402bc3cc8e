-- Least-cost paths from one place to another.
local errors = require("errors")
local ffi = require("ffi")
local handles = require("handles")
local model = require("model")
local motion = require("motion")
local native = require("native")

local C, ctx, ok, group_type = native.C, native.ctx, native.ok, native.group_type
local actor, place, type = handles.actor, handles.place, type

local methods, world = {}, {}

---The number of a layer of costs, or -1 for none.
---@param caller string
---@param name any
---@return integer
local function cost_layer(caller, name) return name == nil and -1 or model.layer(caller, name) end

---@param caller string
---@param target any
---@return number # A cell's number, or -1 where there is none.
local function path_end(caller, target) return (ok(C.path_end(ctx, place(caller, target)))) end

function world.path(from, to, costs)
  local path = ok(C.path_cells(ctx, path_end("path", from), path_end("path", to), cost_layer("path", costs)))
  if path == 0 then return nil end
  return (ffi.cast(group_type, path))
end

function world.path_cost(from, to, costs)
  local first, last = path_end("path_cost", from), path_end("path_cost", to)
  local cost = ok(C.path_cost(ctx, first, last, cost_layer("path_cost", costs)))
  return cost >= 0 and cost or nil
end

function methods.navigate(me, goal, costs, length)
  local row = actor(me, "navigate")
  local map, x, y, z = -1, 0, 0, 0
  if type(goal) == "string" then
    map = model.layer("navigate", goal)
  else
    x, y, z = place("navigate", goal)
  end
  if type(costs) == "number" then
    local note = "with no layer of costs, write me:navigate(goal, nil, distance)"
    errors.raise("`navigate` takes the name of a layer of costs before the distance", { note = note })
  end
  local layer = cost_layer("navigate", costs)
  length = length == nil and 1 or errors.not_negative("navigate", length, "a distance")
  motion.warn_of_part_steps("navigate", length)
  return row ~= nil and ok(C.navigate(ctx, row, map, x, y, z, layer, length)) ~= 0
end

return { methods = methods, world = world }
