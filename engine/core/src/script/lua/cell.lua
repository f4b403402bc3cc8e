-- A cell: its place, its layers by name, and what is around it.
local errors = require("errors")
local ffi = require("ffi")
local groups = require("groups")
local handles = require("handles")
local model = require("model")
local native = require("native")

local C, ctx, ok, address = native.C, native.ctx, native.ok, native.address
local layer_value = native.layer_value
local cell_type, group_type, vec_type = native.cell_type, native.group_type, native.vec_type
local layers, type = model.layers, type

---@param name string
---@param cell any
---@return number
local function number_of(name, cell)
  if not ffi.istype(cell_type, cell) then errors.receiver(name, "cell") end
  return address(cell) - 1
end

local methods = {}

function methods.nearby(cell, kind, radius)
  local number = number_of("nearby", cell)
  return (
    ffi.cast(group_type, ok(C.near_cell(ctx, number, model.kind("nearby", kind), groups.radius("nearby", radius))))
  )
end

function methods.occupant(cell, kind)
  local here = ok(C.near_cell(ctx, number_of("occupant", cell), model.kind("occupant", kind), 0))
  return (handles.member(ok(C.random_member(ctx, ffi.cast(group_type, here)))))
end

function methods.cells(cell, radius)
  number_of("cells", cell)
  return (groups.cells_near(cell, radius))
end

function methods.has_room(cell) return ok(C.cell_has_room(ctx, number_of("has_room", cell))) ~= 0 end

local other_names = { "id", "pos", "x", "y", unpack(errors.names(methods)) }
model.rule_out_layers(other_names)
local built_in = native.constants(methods)

---@param key any
local function missing(key)
  local choices = { unpack(model.layer_names) }
  table.move(other_names, 1, #other_names, #choices + 1, choices)
  errors.unknown("a cell has no layer", key, choices, "layers are declared under `layers` in the scenario")
end

ffi.metatype("struct cell", {
  __index = function(cell, key)
    local layer = type(key) == "string" and layers[key]
    if layer then
      return (layer_value(C.cell_value(ctx, address(cell) - 1, layer)))
    elseif key == "id" then
      return address(cell) - 1
    elseif key == "pos" or key == "x" or key == "y" then
      local x, y, z = handles.place(key, cell)
      return key == "x" and x or key == "y" and y or vec_type(x, y, z)
    end
    return type(key) == "string" and built_in[key] or missing(key)
  end,
  __newindex = function(cell, key, value)
    local layer = type(key) == "string" and layers[key] or model.unknown_layer(key)
    if type(value) ~= "number" or value ~= value then errors.assignment(key, "a number", value) end
    ok(C.set_cell_value(ctx, address(cell) - 1, layer, value))
  end,
  __concat = require("text").join,
})

return { methods = methods }
