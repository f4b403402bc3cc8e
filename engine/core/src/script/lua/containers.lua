-- Lists and maps in fields. A script holds a view; the contents stay in the engine.
local errors = require("errors")
local ffi = require("ffi")
local guards = require("guards")
local handles = require("handles")
local heap = require("heap")
local native = require("native")
local new_table = require("table.new")
local values = require("values")
local warnings = require("warnings")

local C, ctx, ok, receive = native.C, native.ctx, native.ok, values.receive

local check_view, push_item, type = values.check_view, values.push_item, type

local floor, tobit, tonumber, WORLD = math.floor, bit.tobit, tonumber, require("engine").WORLD
local heap_value, holds, known_text, referred = heap.value, heap.holds, heap.known_text, handles.referred
local AGENT, LIST, NUMBER, TEXT = heap.AGENT, heap.LIST, heap.NUMBER, heap.TEXT

local key_parts = values.key_parts

---An index that is past the end of any list.
local END = -1
local MOST_ROWS_IN_CACHE = 4000

local containers = {}

---@param item any
---@return boolean
local function is_number(item) return type(item) == "number" and item == item end

---The quick way to store an item. Says whether it could be taken.
---@param list any
---@param index number From 0.
---@param item any
---@return boolean
local function put_number(list, index, item)
  return is_number(item) and ok(C.put_number(ctx, list._faunarium_row, list._faunarium_slot, index, item)) ~= 0
end

---@param view any
---@return number
local function size(view)
  check_view(view)
  return (ok(C.container_size(ctx, view._faunarium_row, view._faunarium_slot)))
end

---@param list any
---@return number
local function length(list)
  local row = list._faunarium_row
  -- What a simultaneous step adds to its own list is kept apart.
  if row < 0 or row == ctx.buffered_row then return (size(list)) end
  check_view(list)
  return heap_value(row, list._faunarium_slot).items.length
end

---@param value any Where the engine keeps it.
---@return any # Nil unless it can be read in place.
local function read_in_place(value)
  if value.tag == NUMBER then return value.number end
  if value.tag == AGENT then return (referred(value.row, tonumber(value.id) or 0)) end
  return value.tag == TEXT and known_text(value) or nil
end

---An item of a list, or nil.
---@param row integer
---@param slot integer
---@param index integer From 0.
---@return any
local function item_at(row, slot, index)
  local list = heap_value(row, slot)
  if list and list.tag == LIST then
    local items = list.items
    if index < items.length then
      local item = read_in_place(items.first + index)
      if item ~= nil then return item end
    elseif row ~= ctx.buffered_row then
      return nil
    end
  end
  local item = receive(C.container_item(ctx, row, slot, index))
  if type(item) == "string" and list and list.tag == LIST and index < list.items.length then
    heap.learn_text(list.items.first + index, item)
  end
  return item
end

---As with tables, only a list and itself are equal.
---@param a any
---@param b any
---@return boolean
local function are_one(a, b)
  if not (values.is_view(a) and values.is_view(b)) then return false end
  if a._faunarium_row == b._faunarium_row and a._faunarium_slot == b._faunarium_slot then return true end
  warnings.warn("lists and maps are compared by identity, not by their contents", "compare their items in a loop")
  return false
end

---@param index any
---@param last number
---@return number
function containers.position(index, last)
  if type(index) ~= "number" or index % 1 ~= 0 or index < 1 or index > last then
    errors.raise("a position in this list must be from 1 to " .. last .. ", not " .. errors.describe(index))
  end
  return index
end

---@param list any
---@param index number
---@param item any
function containers.insert(list, index, item)
  push_item(item)
  ok(C.insert_item(ctx, list._faunarium_row, list._faunarium_slot, index - 1))
end

---@param list any
---@param item any
function containers.append(list, item)
  check_view(list)
  if put_number(list, END, item) then return end
  push_item(item)
  ok(C.append_item(ctx, list._faunarium_row, list._faunarium_slot))
end

---A loop over a list keeps its row, plus 1, and its slot in one number, so that it need not keep a view.
local ROWS = 2 ^ 32

---@param place number
---@param index number
---@return number?, any
local function next_item(place, index)
  local row, slot = tobit(place) - 1, tobit(floor(place / ROWS))
  index = tobit(index)
  if not (index >= 0 and (row == WORLD or row >= 0 and holds(row, slot))) then
    errors.argument("ipairs", "a list", place)
  end
  local item = item_at(row, slot, index)
  if item ~= nil then return index + 1, item end
end

---`ipairs` for a list.
---@param list any
---@return function, number, number
function containers.loop_over(list)
  check_view(list)
  local value = ctx.row_count > MOST_ROWS_IN_CACHE and heap_value(list._faunarium_row, list._faunarium_slot)
  if value and value.tag == LIST and value.items.length > 0 and value.items.first.tag == AGENT then
    C.prefetch_agents(ctx, list._faunarium_row, list._faunarium_slot)
  end
  return next_item, list._faunarium_slot * ROWS + list._faunarium_row + 1, 0
end

---@param row integer
---@param slot integer
---@param place integer Keys and values are counted in turn, from 0.
---@param fetch function The engine's call that gives it.
---@return any
local function part_of_map(row, slot, place, fetch)
  local map = heap_value(row, slot)
  local part = map and read_in_place(map.items.first + place)
  if part ~= nil then return part end
  part = receive(fetch(ctx, row, slot, floor(place / 2)))
  if map and type(part) == "string" then heap.learn_text(map.items.first + place, part) end
  return part
end

---A copy of a map for `pairs`: the number 2, and then each key and its value, in order.
---@param map any
---@return any[]
function containers.entries(map)
  local count, row, slot = size(map), map._faunarium_row, map._faunarium_slot
  ok(C.settle(ctx, row, slot))
  guards.burn(count)
  local entries = new_table(2 * count + 1, 0)
  entries[1] = 2
  for index = 0, count - 1 do
    entries[2 * index + 2] = part_of_map(row, slot, 2 * index, C.map_key)
    entries[2 * index + 3] = part_of_map(row, slot, 2 * index + 1, C.container_item)
  end
  return entries
end

---@param list any
---@param index number
---@return any
function containers.remove(list, index)
  local item = list[index]
  ok(C.remove_item(ctx, list._faunarium_row, list._faunarium_slot, index - 1))
  return item
end

ffi.metatype(native.list_type, {
  __len = length,
  __eq = are_one,
  __index = function(list, index)
    if type(index) ~= "number" then
      errors.raise("a list is indexed by number, not by " .. errors.describe(index), {
        note = "use #list, ipairs(list), table.insert(list, item) and table.remove(list)",
      })
    elseif index >= 1 and tobit(index) == index then
      check_view(list)
      return (item_at(list._faunarium_row, list._faunarium_slot, tobit(index) - 1))
    elseif math.floor(index) ~= index then
      warnings.warn("a list has nothing at a fraction", "use math.round or math.floor", index)
    end
  end,
  __newindex = function(list, index, item)
    local last = length(list)
    containers.position(index, last + 1)
    if item == nil and index >= last then
      return index == last and containers.remove(list, index)
    elseif index > last then
      return containers.append(list, item)
    elseif put_number(list, index - 1, item) then
      return
    end
    push_item(item)
    ok(C.set_item(ctx, list._faunarium_row, list._faunarium_slot, index - 1))
  end,
})

ffi.metatype(native.map_type, {
  __len = size,
  __eq = are_one,
  __index = function(map, key)
    check_view(map)
    return (receive(C.map_get(ctx, map._faunarium_row, map._faunarium_slot, key_parts(key))))
  end,
  __newindex = function(map, key, item)
    local row, slot = map._faunarium_row, map._faunarium_slot
    if is_number(item) and ok(C.map_replace(ctx, row, slot, item, key_parts(key))) ~= 0 then return end
    values.push_key(key)
    if item == nil then
      values.push(nil)
    else
      push_item(item)
    end
    ok(C.map_set(ctx, row, slot))
  end,
})

return containers
