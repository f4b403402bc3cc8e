-- `world.tables` and `world.now`. Cells are read where the engine keeps them.
--
-- A table and a row are a few numbers in a struct, which compiled code never has to allocate.
local errors = require("errors")
local ffi = require("ffi")
local guards = require("guards")
local model = require("model")
local native = require("native")

local C, ctx, ok = native.C, native.ctx, native.ok
local floor, istype, type = math.floor, ffi.istype, type
local table_type, row_type = native.data_table_type, native.data_row_type

local EMPTY = -2 ^ 31
---How many texts of a column, or keys of a table, a VM remembers.
local MOST_KEPT = 2 ^ 16
local NO_ROW = -1

---@class DataColumn
---@field name string
---@field type string
---@field table integer
---@field number integer
---@field cells any
---@field is_narrow boolean
---@field is_number boolean
---@field texts table<number, string> By what a cell holds.
---@field kept integer

---@class DataTable
---@field name string
---@field number integer
---@field rows integer
---@field columns DataColumn[]
---@field headings string[]
---@field by_heading table<string, DataColumn>
---@field keys DataColumn[]
---@field has_time boolean
---@field follows_time boolean Whether the row that a key finds depends on the present.
---@field found table<any, integer> The row that each first key has led to.
---@field kept integer
---@field tick number When `present` was found.
---@field present integer

---@type DataTable[]
local all = {}
---@type table<string, DataTable>
local by_name = {}
local names = {}

local data, world = {}, {}
data.world = world

---@param column DataColumn
---@param row integer
---@param cell number
---@return string
local function fetch_text(column, row, cell)
  ok(C.table_text(ctx, column.table, column.number, row))
  local text = ffi.string(ctx.shared.text, ctx.shared.text_length)
  if column.kept < MOST_KEPT and #text <= 256 then
    column.texts[cell], column.kept = text, column.kept + 1
  end
  return (guards.compared(text))
end

---@param column DataColumn
---@param row integer
---@return any
local function read(column, row)
  local cell = column.cells[row]
  if cell ~= cell or (column.is_narrow and cell == EMPTY) then return nil end
  if column.is_number then return cell end
  if column.type == "boolean" then return cell ~= 0 end
  return column.texts[cell] or fetch_text(column, row, cell)
end

---@return any # It never returns.
local function refuse_change()
  return errors.raise("a table of the scenario is read-only", {
    note = "copy what is to change into a field, or into `world.state`",
  })
end

---@param value any
---@return DataTable
local function owner(value) return all[value._faunarium_table] end

ffi.metatype(row_type, {
  __index = function(self, heading)
    local described = all[self._faunarium_table]
    local column = described.by_heading[heading]
      or errors.unknown("the table `" .. described.name .. "` has no column", heading, described.headings)
    return (read(column, self._faunarium_row))
  end,
  __newindex = refuse_change,
  __eq = function(a, b)
    return istype(row_type, a) and istype(row_type, b) and owner(a) == owner(b) and a._faunarium_row == b._faunarium_row
  end,
})

---@param described DataTable
---@param key any
---@return any # It never returns.
local function wrong_index(described, key)
  local message = "the rows of `" .. described.name .. "` go by number, not by " .. errors.describe(key)
  if described.by_heading[key] then
    local row = described.has_time and 'world.now("' .. described.name .. '")'
      or "world.tables." .. described.name .. "[1]"
    return errors.raise(message, { hint = "a column belongs to a row, as in " .. row .. "." .. key })
  end
  return errors.raise(message, { note = "to find a row by what it holds, give the table a `key` in the scenario" })
end

---@param described DataTable
---@param level integer How many columns of the key have been given.
---@param like integer A row that has those.
---@param key any
---@return integer
local function search(described, level, like, key)
  local column, kind = described.keys[level + 1], type(key)
  if kind == "string" and (column.type == "text" or column.type == "date") then
    return (ok(C.row_with_text(ctx, described.number, level, like, key, #key)))
  elseif kind == column.type then
    local cell = kind == "number" and key or key and 1 or 0
    return (ok(C.row_with_number(ctx, described.number, level, like, cell)))
  end
  local wanted = column.is_number and "a number" or column.type == "boolean" and "true or false" or "text"
  return errors.raise(
    "the key `" .. column.name .. "` of `" .. described.name .. "` is " .. wanted .. ", not " .. errors.describe(key),
    { note = "a row is found by its key, and its columns come after that" }
  )
end

---@param described DataTable
---@param key any
---@return integer
local function search_and_keep(described, key)
  local row = search(described, 0, 0, key)
  local is_lasting = not described.follows_time or #described.keys > 1
  if row ~= NO_ROW and is_lasting and described.kept < MOST_KEPT then
    described.found[key], described.kept = row, described.kept + 1
  end
  return row
end

---@param self any
---@param key any
---@return any
local function look_up(self, key)
  local number, level = self._faunarium_table, self._faunarium_level
  local described = all[number]
  local first_key = described.keys[1]
  if level == 0 and type(key) == "number" and not (first_key and first_key.is_number) then
    return key >= 1 and key <= described.rows and key == floor(key) and row_type(number, key - 1) or nil
  end
  if not first_key then wrong_index(described, key) end

  guards.compared(key)
  local row
  if level == 0 then
    row = described.found[key] or search_and_keep(described, key)
  else
    row = search(described, level, self._faunarium_row, key)
  end
  if row == NO_ROW then return nil end
  if described.keys[level + 2] then return (table_type(number, level + 1, row)) end
  return (row_type(number, row))
end

---@param value any
---@return DataTable
local function whole(value)
  if value._faunarium_level > 0 then
    errors.raise("this is only a part of a key of `" .. owner(value).name .. "`", {
      note = "give each column of the key in brackets of its own",
    })
  end
  return (owner(value))
end

ffi.metatype(table_type, {
  __index = look_up,
  __newindex = refuse_change,
  __len = function(self) return whole(self).rows end,
})

---The step of `ipairs`, which goes by row whatever the key is.
---@param value any
---@param index integer
---@return integer?, any
function data.next_row(value, index)
  -- A script can call this with anything.
  if not (istype(table_type, value) and type(index) == "number" and index >= 0) then return nil end
  if index < whole(value).rows then return index + 1, row_type(value._faunarium_table, index) end
end

---A copy of a row, or of a table with its rows by key if it has just one. Anything else is given back.
---@param value any
---@return any
function data.as_table(value)
  if not (istype(row_type, value) or istype(table_type, value)) then return value end
  local copy = {}
  if istype(row_type, value) then
    guards.burn(#owner(value).columns)
    for _, column in ipairs(owner(value).columns) do
      copy[column.name] = read(column, value._faunarium_row)
    end
  else
    local described = whole(value)
    local key = #described.keys == 1 and not described.has_time and described.keys[1]
    guards.burn(4 * described.rows)
    for row = 0, described.rows - 1 do
      local index = row + 1
      if key then index = read(key, row) end
      copy[index] = row_type(value._faunarium_table, row)
    end
  end
  return copy
end

---@param name any
---@return any # It never returns.
local function unknown_table(name)
  model.require_world()
  return errors.unknown("there is no table", name, names, "tables are declared under `tables` in the scenario")
end

---@param described DataTable
local function find_present(described)
  if not described.has_time then
    errors.raise("the table `" .. described.name .. "` has no `time`", {
      note = "name its column of dates or ticks in the scenario, as in `time: date`",
    })
  end
  described.present, described.tick = ok(C.present_row(ctx, described.number)), ctx.shared.tick
end

function world.now(name)
  if type(name) ~= "string" then errors.argument("now", "the name of a table", name) end
  local described = by_name[name] or unknown_table(name)
  if described.tick ~= ctx.shared.tick then find_present(described) end
  return described.present ~= NO_ROW and row_type(described.number + 1, described.present) or nil
end

---@param described table As calls/data.rs writes it.
---@param number integer
local function complete(described, number)
  described.number, described.headings, described.by_heading = number, {}, {}
  described.found, described.kept, described.tick, described.present = {}, 0, -1, NO_ROW
  for position, column in ipairs(described.columns) do
    column.cells = ffi.cast(column.is_narrow and "const int32_t *" or "const double *", column.address)
    column.table, column.number, column.is_number = number, position - 1, column.type == "number"
    column.texts, column.kept = {}, 0
    described.headings[position], described.by_heading[column.name] = column.name, column
  end
  for level, position in ipairs(described.keys) do
    described.keys[level] = described.columns[position]
  end
end

---@param description table[]
---@return table # What scripts have as `world.tables`.
function data.bind(description)
  local tables = {}
  for position, described in ipairs(description) do
    complete(described, position - 1)
    all[position], by_name[described.name], names[position] = described, described, described.name
    tables[described.name] = table_type(position, 0, 0)
  end
  guards.frozen[tables] = "tables are declared under `tables` in the scenario"
  return setmetatable(tables, {
    __metatable = false,
    __index = function(_, name) unknown_table(name) end,
  })
end

return data
