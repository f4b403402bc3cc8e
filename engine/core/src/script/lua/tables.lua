-- `pairs`, `next`, `ipairs` and `table` for scripts: in a fixed order, and on lists and maps too.
local containers = require("containers")
local errors = require("errors")
local ffi = require("ffi")
local guards = require("guards")
local id_of = require("handles").id
local native = require("native")
local values = require("values")

local agent_type, list_type, map_type = native.agent_type, native.list_type, native.map_type
local burn, frozen, writable = guards.burn, guards.frozen, guards.writable
local istype, type, rawget = ffi.istype, type, rawget

local tables = { library = {} }
local library = tables.library

---A stable merge sort of `items[1..count]`.
---@param items table
---@param count number
---@param before fun(a: any, b: any): any
local function sort(items, count, before)
  local from, to, width = items, {}, 1
  while width < count do
    burn(count)
    for start = 1, count, 2 * width do
      local left, middle, finish = start, math.min(start + width, count + 1), math.min(start + 2 * width, count + 1)
      local right = middle
      for index = start, finish - 1 do
        if left < middle and (right == finish or not before(from[right], from[left])) then
          to[index], left = from[left], left + 1
        else
          to[index], right = from[right], right + 1
        end
      end
    end
    from, to, width = to, from, 2 * width
  end
  for index = 1, rawequal(from, items) and 0 or count do
    items[index] = from[index]
  end
end

local RANKS = { number = 1, string = 2, cdata = 3, boolean = 4 }

---Numbers, then text, then agents by id, then false and true.
---@param a any
---@param b any
---@return boolean
local function key_before(a, b)
  local kind = type(a)
  if kind ~= type(b) then
    return RANKS[kind] < RANKS[type(b)]
  elseif kind == "cdata" then
    return id_of(a) < id_of(b)
  elseif kind == "boolean" then
    return b
  end
  return a < b
end

---The order of each frozen table, which need be found only once.
local orders = setmetatable({}, { __mode = "k" })

---@param entries table
---@return any[]
local function keys_of(entries)
  if orders[entries] then return orders[entries] end
  local keys, count, is_array = {}, 0, true
  for key in next, entries do
    if not RANKS[type(key)] or (type(key) == "cdata" and not istype(agent_type, key)) then
      errors.raise("this table has a key that cannot be put in order", {
        note = "to loop over a table, its keys must be numbers, text, agents, or true and false",
      })
    end
    count = count + 1
    keys[count], is_array = key, is_array and key == count
  end
  -- Fuel must not depend on the order in which Lua happened to give the keys, or on the cache.
  local fuel = native.ctx.fuel
  native.ctx.fuel = 2 ^ 31 - 1
  sort(keys, is_array and 0 or count, key_before)
  native.ctx.fuel = fuel
  if frozen[entries] then
    orders[entries], frozen[keys] = keys, true
  else
    burn(4 * count)
  end
  return keys
end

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
  local entries, keys = walk.entries, walk.keys
  for position = walk.position + 1, #keys do
    local value = rawget(entries, keys[position])
    if value ~= nil then
      walk.position = position
      return keys[position], value
    end
  end
end

function tables.pairs(value)
  local entries = as_table("pairs", value)
  return walk_on, { entries = entries, keys = keys_of(entries), position = 0 }
end

function tables.next(value, previous)
  local entries = as_table("next", value)
  local keys = keys_of(entries)
  local low, high = 1, #keys + 1
  if
    previous ~= nil and not (RANKS[type(previous)] and (type(previous) ~= "cdata" or istype(agent_type, previous)))
  then
    errors.argument("next", "a key of the table", previous)
  end
  while previous ~= nil and low < high do
    local middle = math.floor((low + high) / 2)
    if keys[middle] ~= previous and key_before(previous, keys[middle]) then
      high = middle
    else
      low = middle + 1
    end
  end
  if keys[low] == nil then return nil end
  return keys[low], rawget(entries, keys[low])
end

---@param list any
---@param index integer
---@return integer?, any
local function next_item(list, index)
  local item = list[index + 1]
  if item ~= nil then return index + 1, item end
end

function tables.ipairs(value)
  if istype(list_type, value) or istype(map_type, value) then return next_item, value, 0 end
  return ipairs(type(value) == "table" and value or as_table("ipairs", value))
end

---The length of a table or list that is about to be changed.
---@param name string
---@param list any
---@return number
local function changing(name, list)
  if type(list) ~= "table" and not istype(list_type, list) then errors.argument(name, "a table or a list", list) end
  return #writable(list)
end

function library.insert(list, ...)
  local last, index, item = changing("insert", list), ...
  if select("#", ...) == 1 then
    index, item = last + 1, index
  end
  containers.position(index, last + 1)
  if type(list) ~= "table" then return containers.insert(list, index, item) end
  burn((last + 1 - index) / 8)
  table.insert(list, index, item)
end

function library.remove(list, index)
  local last = changing("remove", list)
  if last == 0 and (index == nil or index == 0 or index == 1) then return nil end
  index = index == nil and last or containers.position(index, last)
  if type(list) ~= "table" then return containers.remove(list, index) end
  burn((last - index) / 8)
  return table.remove(list, index)
end

---@param a any
---@param b any
---@return boolean
local function less(a, b) return a < b end

function library.sort(list, before)
  local count = changing("sort", list)
  if before ~= nil and type(before) ~= "function" then
    errors.argument("sort", "a function that says whether a goes before b", before)
  end
  sort(list, count, before or less)
end

function library.concat(list, separator, first, last)
  local items, length = as_table("concat", list), 0
  for index = first or 1, last or #items do
    local item = rawget(items, index)
    if type(item) ~= "string" and type(item) ~= "number" then
      errors.argument("concat", "a list of text and numbers", item)
    end
    length = length + 16 + #tostring(item) + #tostring(separator or "")
  end
  guards.make_text(length)
  return table.concat(items, separator, first, last)
end

function library.unpack(list, first, last)
  local items = as_table("unpack", list)
  burn(#items / 4)
  return unpack(items, first, last)
end

return tables
