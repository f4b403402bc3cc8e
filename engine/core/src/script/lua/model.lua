-- The names of the running model, filled in once by `bind`, and the checks that resolve them.
local errors = require("errors")
local guards = require("guards")
local native = require("native")
local sequences = require("sequences")

local C, ctx, ok, type = native.C, native.ctx, native.ok, type
local int64, bor, rshift, tobit = require("ffi").typeof("int64_t"), bit.bor, bit.rshift, bit.tobit

---@class FieldInfo
---@field name string
---@field type string
---@field slot integer
---@field is_constrained boolean Whether it is a gene that does not allow every value.
---@field has_checked_items boolean Whether it is a list or a map whose items the engine must check.

---A species, or the world. binding.rs writes all but the last three.
---@class Holder
---@field name string
---@field fields FieldInfo[]
---@field params string[]
---@field tags string[]
---@field max_speed number
---@field is_wide boolean
---@field heap_width integer How many texts, lists and maps it has.
---@field varying table<string, boolean> Which parts of its look are functions.
---@field images table<string, integer> The number of each image that its look lists.
---@field script? integer
---@field declared table What its script passed to `species` or `rules`.
---@field is table<string, true> Its name and tags.
---@field has table<string, true> Its fields and methods.

local model = {
  ---By number, from 0.
  ---@type table<integer, Holder>
  species = {},
  ---@type table<integer, string>
  species_names = {},
  ---Each species' `p`.
  ---@type table<integer, table>
  params = {},
  ---@type Holder
  world = nil,
  ---By number, from 1. Each has a name and fields.
  ---@type Holder[]
  networks = {},
  ---@type string[]
  layer_names = {},
  ---The least and the greatest value of each.
  ---@type number[][]
  layer_bounds = {},
  size = { 0, 0, 0 },
  ---On a grid, the vec to each neighbour, in the engine's order.
  steps = {},
  time_step = 1,
  space = "none",
  ---@type table<string, integer>
  shapes = {},
  ---By its name in Lua, whether each script was brought in by `require`.
  ---@type table<string, boolean>
  modules = {},
}

---It must be over 2, or two directions could lead round a torus to one cell.
local NARROWEST_OPEN_GRID = 32

local board = {
  columns = false,
  rows = 0,
  cell_count = 0,
  ---For dividing by the columns: see `model.coordinates`.
  reciprocal = 0,
  shift = 0,
  is_grid = false,
  has_diagonals = false,
  ---Whether it is a grid on which nothing but one other agent or an edge can block a move.
  has_single_cells = false,
  ---Whether it is a board on which only an edge can.
  has_open_cells = false,
  ---Whether it is such a grid, and few of its cells lie by an edge.
  is_open_grid = false,
  species_count = 0,
  step_count = 0,
  period_x = 0,
  period_y = 0,
  period_z = 0,
  is_continuous = false,
}
---Its `columns` is false in a world that is no board, and a period is endless where the edges do not wrap.
model.board = native.constants(board)

local constant_board = model.board

---With one branch for all four edges.
---@param x integer
---@param y integer
---@return boolean
function model.is_on_board(x, y)
  local last_x, last_y = constant_board.columns - 1, constant_board.rows - 1
  return bor(x, y, last_x - x, last_y - y) >= 0
end

---The number of a board's cell. LuaJIT would multiply plain numbers as floats, and have to convert them.
---@param x integer
---@param y integer
---@return integer
function model.cell_number(x, y) return (tobit(int64(y) * constant_board.columns + x)) end

---@param cell integer
---@return integer x, integer y
function model.coordinates(cell)
  local y = rshift(int64(cell) * constant_board.reciprocal, constant_board.shift)
  return tobit(cell - y * constant_board.columns), tobit(y)
end

local kinds, kind_names, unions, anyone = {}, {}, {}, 0
local layer_numbers, attribute_numbers, comparison_bits = {}, {}, {}
local layers, attributes = native.constants(layer_numbers), native.constants(attribute_numbers)
local comparisons = native.constants(comparison_bits)
model.layers, model.attributes = layers, attributes

---@param names string[]
---@param numbers table<string, integer>
local function number(names, numbers)
  for position, name in ipairs(names) do
    numbers[name] = position - 1
  end
end

---@param holder Holder
---@param declared table
local function complete(holder, declared)
  holder.declared, holder.has, holder.is = declared, {}, {}
  for _, name in ipairs({ holder.name, unpack(holder.tags or {}) }) do
    holder.is[name] = true
  end
  for _, field in ipairs(holder.fields) do
    holder.has[field.name] = true
  end
  for name in pairs(rawget(declared, "methods") or {}) do
    holder.has[name] = true
  end
end

---@param description table
---@param declared fun(script: integer?): table
function model.bind(description, declared)
  for position, species in ipairs(description.species) do
    complete(species, declared(species.script))
    model.species[position - 1], model.species_names[position - 1] = species, species.name
  end
  complete(description.world, declared(description.world.script))
  model.world = description.world
  model.networks = description.networks
  model.layer_names = description.layers
  model.layer_bounds = description.layer_bounds
  board.columns = (description.space == "grid" or description.space == "hex") and description.columns
  board.shift = 31 + select(2, math.frexp(description.columns))
  board.reciprocal = tonumber(bit.lshift(int64(1) --[[@as integer]], board.shift) / description.columns) + 1
  board.is_grid = description.space == "grid"
  board.rows, board.has_single_cells = description.rows, board.is_grid and description.has_single_cells
  board.cell_count = description.columns * description.rows
  board.has_open_cells = board.columns and description.has_open_cells
  local side = math.min(description.columns, description.rows)
  board.is_open_grid = board.is_grid and board.has_open_cells and side >= NARROWEST_OPEN_GRID
  board.species_count = #description.species
  board.has_diagonals = description.has_diagonals
  for position, step in ipairs(description.steps) do
    model.steps[position], board.step_count = native.grid_steps[3 * step[2] + step[1] + 5], position
  end
  board.period_x, board.period_y, board.period_z = unpack(description.period)
  board.is_continuous = description.space == "continuous"
  model.size = description.size
  model.time_step = description.time_step
  model.space = description.space
  model.shapes = description.shapes

  -- The last kind is anyone, which has no name.
  kind_names = description.kinds
  table.remove(kind_names)
  anyone = #kind_names
  number(kind_names, kinds)
  number(description.layers, layer_numbers)
  number(description.attributes, attribute_numbers)
  for name, bits in pairs(description.comparisons) do
    comparison_bits[name] = bits
  end
end

---Fails while scripts are loading, when no name can be resolved yet.
function model.require_world()
  if ctx.shared.mode == native.LOADING then ok(C.refuse(ctx, "", 0)) end
end

---@param caller string
---@param name any
---@return any # It never returns.
local function unknown_kind(caller, name)
  model.require_world()
  if type(name) ~= "string" then
    errors.argument(caller, "a species, a tag, a list of them, or nil for anyone", name)
  end
  return errors.unknown(
    "there is no species or tag",
    name,
    kind_names,
    "a species must be listed under `species` in the scenario"
  )
end

---@param caller string
---@param names any[]
---@return number
local function union(caller, names)
  local count = sequences.length(names)
  if count > 8 then guards.burn(count) end
  local all = kinds[rawget(names, 1)] or unknown_kind(caller, count > 0 and names[1] or names)
  for index = 2, count do
    local kind = kinds[names[index]] or unknown_kind(caller, names[index])
    local pair = all * 2 ^ 20 + kind
    unions[pair] = unions[pair] or ok(C.kind_union(ctx, all, kind))
    all = unions[pair]
  end
  return all
end

---The number of a species, a tag, a list of them, or nil for anyone.
---@param caller string
---@param kind any
---@return number
function model.kind(caller, kind)
  if type(kind) == "string" then
    return kinds[kind] or unknown_kind(caller, kind)
  elseif type(kind) == "table" then
    return (union(caller, kind))
  end
  return kind == nil and anyone or unknown_kind(caller, kind)
end

---@param caller string
---@param name any
---@return integer
function model.species_named(caller, name)
  local species = kinds[name]
  if not (species and model.species[species]) then
    model.require_world()
    if type(name) ~= "string" then errors.argument(caller, "the name of a species", name) end
    local names = { unpack(model.species_names, 0, #model.species_names) }
    errors.unknown("there is no species", name, names, "a species must be listed under `species` in the scenario")
  end
  return species
end

---@param name any
---@return any # It never returns.
function model.unknown_layer(name)
  return errors.unknown(
    "there is no layer",
    name,
    model.layer_names,
    "layers are declared under `layers` in the scenario"
  )
end

---@param caller string
---@param name any
---@return integer
function model.layer(caller, name)
  if type(name) ~= "string" then errors.argument(caller, "the name of a layer", name) end
  return layers[name] or model.unknown_layer(name)
end

---@param operator any
---@return boolean
function model.is_comparison(operator) return comparison_bits[operator] ~= nil end

---@param operator any
---@return integer
function model.comparison(operator)
  return type(operator) == "string" and comparisons[operator]
    or errors.unknown("there is no comparison", operator, { "==", "~=", "<", "<=", ">", ">=" })
end

return model
