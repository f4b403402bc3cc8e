-- A group's methods that depend on where its members are: who can be seen, how far they are, and which touch.
local errors = require("errors")
local ffi = require("ffi")
local filters = require("filters")
local handles = require("handles")
local model = require("model")
local native = require("native")
local new_table = require("table.new")
local warnings = require("warnings")

local C, ctx, ok, group_type = native.C, native.ctx, native.ok, native.group_type
local cast, istype, plain = ffi.cast, ffi.istype, filters.plain

local methods = {}

function methods.in_cone(group, viewer, angle)
  group = plain("in_cone", group)
  if not istype(native.agent_type, viewer) then
    errors.argument("in_cone", "the agent that looks, and then an angle", viewer)
  end
  if errors.not_negative("in_cone", angle, "an angle") > 2 * math.pi + 1e-9 then
    warnings.warn("`in_cone` takes an angle in radians, up to 2 pi", "for degrees, write math.rad(angle)", angle)
  end
  return (cast(group_type, ok(C.in_cone(ctx, group, handles.asker(viewer, "in_cone"), angle))))
end

function methods.in_sight(group, eye)
  group = plain("in_sight", group)
  return (cast(group_type, ok(C.in_sight(ctx, group, handles.place("in_sight", eye)))))
end

function methods.map_distance(group, layer, costs)
  group = plain("map_distance", group)
  local cost_layer = costs == nil and -1 or model.layer("map_distance", costs)
  ok(C.map_distance(ctx, group, model.layer("map_distance", layer), cost_layer))
end

function methods.patches(group, neighbors)
  group = plain("patches", group)
  if neighbors ~= nil and neighbors ~= 4 and neighbors ~= 8 then
    errors.argument("patches", "4 or 8 neighbours", neighbors)
  end
  local count = ok(C.split_into_patches(ctx, group, neighbors or 0))
  local first, patches = ctx.shared.x, new_table(count, 0)
  for position = 1, count do
    patches[position] = cast(group_type, first + position - 1)
  end
  return patches
end

return { methods = methods }
