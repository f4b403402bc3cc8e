-- A cell: its place, its layers by name, and what is around it.
local errors = require("errors")
local ffi = require("ffi")
local fields = require("fields")
local groups = require("groups")
local handles = require("handles")
local model = require("model")
local native = require("native")

local C, ctx, ok, address = native.C, native.ctx, native.ok, native.address
local FARTHEST, READ_WRITE = require("engine").FARTHEST, native.READ_WRITE
local cell_type, group_type, vec_type = native.cell_type, native.group_type, native.vec_type
local abs, max, min, type = math.abs, math.max, math.min, type
local cast, istype, cells_near, radius_of = ffi.cast, ffi.istype, groups.cells_near, groups.radius
local if_any, place, kind_of, tobit = handles.if_any, handles.place, model.kind, bit.tobit

---@param name string
---@param cell any
---@return number
local function number_of(name, cell)
  if not istype(cell_type, cell) then errors.receiver(name, "cell") end
  return address(cell) - 1
end

local methods = {}

function methods.nearby(cell, kind, radius)
  local number = number_of("nearby", cell)
  return (cast(group_type, ok(C.near_cell(ctx, number, kind_of("nearby", kind), radius_of("nearby", radius)))))
end

function methods.occupant(cell, kind)
  return (if_any(tobit(ok(C.occupant(ctx, number_of("occupant", cell), kind_of("occupant", kind))))))
end

function methods.cells(cell, radius)
  number_of("cells", cell)
  return (cells_near(cell, radius))
end

function methods.has_room(cell, species)
  local number = number_of("has_room", cell)
  return ok(C.cell_has_room(ctx, number, species == nil and -1 or model.species_named("has_room", species))) ~= 0
end

function methods.gradient(cell, layer)
  if ok(C.gradient(ctx, number_of("gradient", cell), model.layer("gradient", layer))) == 0 then return nil end
  return (vec_type(ctx.shared.x, ctx.shared.y, 0))
end

local other_names = { "id", "pos", "x", "y", unpack(errors.names(methods)) }

---@param _ any
---@param key any
local function missing(_, key)
  local choices = { unpack(model.layer_names) }
  table.move(other_names, 1, #other_names, #choices + 1, choices)
  errors.unknown("a cell has no layer", key, choices, "layers are declared under `layers` in the scenario")
end

---@type table<string, Accessor>, table<string, Accessor>
local readers, writers = {}, {}

function readers.id(cell) return address(cell) - 1 end

function readers.pos(cell) return (vec_type(place("pos", cell))) end

function readers.x(cell) return (place("x", cell)) end

function readers.y(cell) return (select(2, place("y", cell))) end

for name, method in pairs(methods) do
  readers[name] = fields.reader_of(method)
end

---@param name string
---@param layer integer
---@param low number
---@param high number
local function add_layer(name, layer, low, high)
  readers[name] = function(cell)
    local value = ctx.shared.layers[layer][address(cell) - 1]
    if value == value then return value end
    return nil
  end
  writers[name] = function(cell, _, value)
    if type(value) ~= "number" or value ~= value then errors.assignment(name, "a number", value) end
    value = min(high, max(low, value))
    if ctx.shared.mode ~= READ_WRITE or abs(value) > FARTHEST then ok(C.refuse_cell_value(ctx, layer, value)) end
    local values, index = ctx.shared.layers[layer], address(cell) - 1
    -- A cell with no data stays so.
    if values[index] == values[index] then values[index] = value end
    ctx.shared.written_layers[layer] = 1
    if ctx.shared.watches_cells ~= 0 then ok(C.note_cell_write(ctx, index)) end
  end
end

return {
  methods = methods,

  bind = function()
    for position, name in ipairs(model.layer_names) do
      add_layer(name, position - 1, unpack(model.layer_bounds[position]))
    end
    ffi.metatype("struct cell", {
      __index = fields.dispatcher(readers, missing),
      __newindex = fields.dispatcher(writers, function(_, key) model.unknown_layer(key) end),
      __concat = require("text").join,
    })
  end,
}
