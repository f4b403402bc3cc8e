-- `pairs`, `next`, `ipairs` and `table` for scripts: in a fixed order, and on lists and maps too.
local closures = require("closures")
local data = require("data")
local errors = require("errors")
local ffi = require("ffi")
local guards = require("guards")
local keys = require("keys")
local lists = require("lists")
local maps = require("maps")
local merge_sort = require("merge_sort")
local native = require("native")
local sequences = require("sequences")
local values = require("values")
local warnings = require("warnings")

local C, ctx, list_type, map_type = native.C, native.ctx, native.list_type, native.map_type
local burn, writable, length = guards.burn, guards.writable, sequences.length
local istype, type, rawget, rawset, select, ipairs = ffi.istype, type, rawget, rawset, select, ipairs
local append, loop_over, append_to_spare = lists.append, lists.loop_over, sequences.append_to_spare
local is_function, compared, fuel, in_order = closures.is_function, guards.compared, guards.fuel, keys.in_order
local append_at, pop, data_table_type = sequences.append, sequences.pop, native.data_table_type
local unless_truth, roomy, concat = warnings.unless_truth, sequences.roomy, table.concat
local check_length, unsigned = guards.check_length, guards.unsigned

local tables = { library = {} }
local library = tables.library

---@param name string
---@param value any
---@return table
local function as_table(name, value)
  local entries = values.as_table(value)
  if type(entries) ~= "table" then
    local is_group = istype(native.group_type, value) or istype(native.filtered_type, value)
    errors.argument(name, is_group and "a table, such as group:list() gives" or "a table, a list or a map", value)
  end
  return entries
end

---@param walk { entries: table, keys: any[], position: integer }
---@return any key, any value
local function walk_on(walk)
  writable(walk, "pairs")
  local entries, ordered = walk.entries, walk.keys
  for position = walk.position + 1, #ordered do
    local value = rawget(entries, ordered[position])
    if value ~= nil then
      walk.position = position
      return ordered[position], value
    end
    fuel()
  end
end

---@param walk any[] How far it has come, then the keys and values in turn.
---@return any key, any value
local function walk_on_copy(walk)
  local position = writable(walk, "pairs")[1]
  walk[1] = position + 2
  return walk[position], walk[position + 1]
end

function tables.pairs(value)
  if istype(map_type, value) then return walk_on_copy, maps.entries(value) end
  local entries = as_table("pairs", value)
  return walk_on, { entries = entries, keys = in_order(entries), position = 0 }
end

---@param key any
---@return boolean
local function may_be_a_key(key)
  return key == nil or type(key) == "string" or type(key) == "number" and key == key or istype(native.agent_type, key)
end

function tables.next(value, previous)
  if istype(map_type, value) and may_be_a_key(previous) then return maps.next(value, previous) end
  if istype(list_type, value) and (previous == nil or type(previous) == "number" and previous >= 1) then
    local index = math.floor(previous or 0) + 1
    if index > length(value) then return nil end
    return index, value[index]
  end
  local entries = as_table("next", value)
  local key = keys.after(entries, previous)
  if key == nil then return nil end
  return key, rawget(entries, key)
end

function tables.ipairs(value)
  if istype(list_type, value) then return loop_over(value) end
  if istype(map_type, value) then return lists.next_in_view, value, 0 end
  if istype(data_table_type, value) then return data.next_row, value, 0 end
  return ipairs(type(value) == "table" and value or as_table("ipairs", value))
end

---@param target any
---@param key any
---@param value any
---@return table
function tables.rawset(target, key, value)
  if type(writable(target)) ~= "table" then errors.argument("rawset", "a table", target) end
  if value == nil then sequences.before_removal(target) end
  return (rawset(target, keys.assigned(key), closures.under(key, value)))
end

---The length of a table or list that is about to be changed.
---@param name string
---@param list any
---@return number
local function changing(name, list)
  if type(list) ~= "table" and not istype(list_type, list) then errors.argument(name, "a table or a list", list) end
  return (length(writable(list)))
end

---@param items table
---@param index number
---@param item any
local function put(items, index, item)
  if item == nil then sequences.before_removal(items) end
  rawset(items, index, item)
end

function library.insert(list, ...)
  local only = ...
  if select("#", ...) == 1 and only ~= nil then
    if istype(list_type, list) then
      append(list, only)
    elseif not append_to_spare(list, only) then
      append_at(list, changing("insert", list), only)
    end
    return
  end
  local last, index, item = changing("insert", list), ...
  if select("#", ...) == 1 then
    index, item = last + 1, index
  elseif select("#", ...) > 2 then
    warnings.extra_argument("insert")
  end
  lists.position(index, last + 1)
  if type(list) ~= "table" then return lists.insert(list, index, item) end
  if index <= last then
    burn((last + 1 - index) / 8)
    for position = last, index, -1 do
      put(list, position + 1, rawget(list, position))
    end
  end
  put(list, index, item)
end

function library.remove(list, index)
  local popped = index == nil and type(list) == "table" and pop(writable(list))
  if popped then return popped end
  local last = changing("remove", list)
  if index == last + 1 or (last == 0 and (index == nil or index == 0)) then return nil end
  index = index == nil and last or lists.position(index, last)
  if type(list) ~= "table" then return lists.remove(list, index) end
  local removed = rawget(list, index)
  if index < last then
    burn((last - index) / 8)
    for position = index, last - 1 do
      put(list, position, rawget(list, position + 1))
    end
  end
  put(list, last, nil)
  return removed
end

---@param a any
---@param b any
---@return boolean
local function less(a, b) return a < compared(b) end
closures.lasting[less] = true

function library.sort(list, before)
  local count = changing("sort", list)
  if before ~= nil and not is_function(before) then
    errors.argument("sort", "a function that says whether a goes before b", before)
  end
  if count < 2 then return end
  -- The half keeps rounding from deciding it at a power of two.
  burn(count * math.max(3, math.ceil(math.log(count - 0.5, 2))))

  local next_draw = C.peek_random(ctx)
  local answer
  if type(list) == "table" then
    answer = merge_sort(list, count, before or less)
    -- `before` may have had it watched.
    writable(list)
  else
    answer = lists.sort(list, count, merge_sort, before or less)
  end
  unless_truth("sort", answer)
  if answer == nil then
    warnings.warn("the function given to `sort` returns nothing", "write `return` before its comparison")
  elseif C.peek_random(ctx) ~= next_draw then
    local note = "that favours some orders: use group:shuffled(), or draw a number for each item first"
    warnings.warn("the function given to `sort` draws by chance", note)
  end
end

---The stretch of items that a function is asked for.
---@param name string
---@param items table
---@param first any
---@param last any
---@return number first, number last
local function range(name, items, first, last)
  warnings.unless_whole(name, first)
  warnings.unless_whole(name, last)
  first = first == nil and 1 or errors.number(name, tonumber(first) or first)
  last = last == nil and length(items) or errors.number(name, tonumber(last) or last)
  burn(math.max(last - first, 0) / 4)
  return first, last
end

function library.concat(list, separator, from, to)
  local items, size = as_table("concat", list), 0
  local first, last = range("concat", items, from, to)
  local pieces, count, between = roomy(), 0, #tostring(separator or "")
  for index = first, last do
    local item = rawget(items, index)
    if type(item) ~= "string" and type(item) ~= "number" then
      errors.argument("concat", "a list of text and numbers", item)
    end
    count = count + 1
    pieces[count] = unsigned(item)
    -- A number is left for Lua to write, and counts as short.
    size = size + 16 + (type(item) == "string" and #item or 1) + between
    check_length(size)
  end
  guards.make_text(size)
  return (concat(pieces, separator, 1, count))
end

function library.unpack(list, first, last)
  local items = as_table("unpack", list)
  return unpack(items, range("unpack", items, first, last))
end

function library.pack(...) return { n = select("#", ...), ... } end

function library.getn(list) return (length(as_table("getn", list))) end

function library.maxn(list)
  local greatest = 0
  for _, key in ipairs(in_order(as_table("maxn", list))) do
    fuel()
    if type(key) == "number" then greatest = math.max(greatest, key) end
  end
  return greatest
end

function library.move(source, from, to, place, target)
  local items = as_table("move", source)
  local first, last = range("move", items, errors.number("move", from), errors.number("move", to))
  local shift = errors.number("move", place) - first
  target = target or source
  for step = 0, last - first do
    local index = shift > 0 and last - step or first + step
    tables.rawset(target, index + shift, rawget(items, index))
  end
  return target
end

return tables
