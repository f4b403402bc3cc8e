-- The scenario's regions: who is in one.
local errors = require("errors")
local ffi = require("ffi")
local filters = require("filters")
local handles = require("handles")
local native = require("native")

local C, ctx, ok = native.C, native.ctx, native.ok
local cast, group_type = ffi.cast, native.group_type

local methods, world = {}, {}

function methods.within(group, region)
  group = filters.plain("within", group)
  if type(region) ~= "string" then errors.argument("within", "the name of a region", region) end
  return (cast(group_type, ok(C.within_region(ctx, group, region, #region))))
end

function world.is_within(place, region)
  local x, y, z = handles.place("is_within", place)
  if type(region) ~= "string" then errors.argument("is_within", "a place, and then the name of a region", region) end
  return ok(C.is_in_region(ctx, x, y, z, region, #region)) ~= 0
end

return { methods = methods, world = world }
