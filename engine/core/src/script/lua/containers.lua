-- Lists and maps in fields. A script holds a view; the contents stay in the engine.
--
-- A view is read before any engine call, across which LuaJIT would have to allocate it.
local errors = require("errors")
local ffi = require("ffi")
local guards = require("guards")
local handles = require("handles")
local heap = require("heap")
local key_places = require("key_places")
local native = require("native")
local record_views = require("record_views")
local records = require("records")
local roomy = require("sequences").roomy
local values = require("values")
local warnings = require("warnings")

local C, ctx, ok, receive = native.C, native.ctx, native.ok, values.receive

local check_view, push_item, type = values.check_view, values.push_item, type
local agent_type, istype = native.agent_type, ffi.istype

local floor, tobit, tonumber = math.floor, bit.tobit, tonumber
local heap_value, holds, known_text, referred = heap.value, heap.holds, heap.known_text, handles.referred
local is_open, value_at_last_place, note_place = heap.is_open, key_places.value, key_places.note
local AGENT, LIST, MAP, NUMBER, TEXT = heap.AGENT, heap.LIST, heap.MAP, heap.NUMBER, heap.TEXT

local key_parts, copy_record, species_changes = values.key_parts, values.copy_record, values.species_changes
local has_record_views, new_record_view = record_views.exist, record_views.new
local tags = require("engine").tags
local IN_A_LIST, RECORD = tags.list, tags.map

---An index that is past the end of any list.
local END = -1
local MOST_ROWS_IN_CACHE = 4000

local containers = {}

---@param item any
---@return boolean
local function is_number(item) return type(item) == "number" and item == item end

---The quick way to store an item. Says whether it could be taken.
---@param row integer
---@param slot integer
---@param index number From 0.
---@param item any
---@return boolean
local function put_plainly(row, slot, index, item)
  if is_number(item) then return ok(C.put_number(ctx, row, slot, index, item)) ~= 0 end
  if not istype(agent_type, item) then return false end
  return ok(C.put_agent(ctx, row, slot, index, item._faunarium_row, handles.id(item))) ~= 0
end

---@param view any
---@return number
local function size(view)
  check_view(view)
  return (ok(C.container_size(ctx, view._faunarium_row, view._faunarium_slot)))
end

---What a simultaneous step adds to its own list is kept apart, and so is a queue: see queues.rs.
---@param row integer
---@return boolean
local function may_have_items_apart(row) return row >= 0 and row == ctx.buffered_row or ctx.has_queues ~= 0 end

---@param list any
---@return number
local function length(list)
  local row = list._faunarium_row
  if may_have_items_apart(row) then return (size(list)) end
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
  if list.tag == LIST then
    local items = list.items
    if index < items.length then
      local item = read_in_place(items.first + index)
      if item ~= nil then return item end
      if items.first[index].tag == MAP then return (new_record_view(row, slot, IN_A_LIST, index)) end
    elseif not may_have_items_apart(row) then
      return nil
    end
  end
  local tag = ok(C.container_item(ctx, row, slot, index))
  if tag == RECORD then return (new_record_view(row, slot, IN_A_LIST, index)) end
  local item = receive(tag)
  if type(item) == "string" and list.tag == LIST and index < list.items.length then
    heap.learn_text(list.items.first + index, item)
  end
  return item
end

---As with tables, only a list and itself are equal.
---@param a any
---@param b any
---@return boolean
local function are_one(a, b)
  if not (values.is_view(a) and values.is_view(b)) or ffi.istype(native.record_type, b) then return false end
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
  local row, slot = list._faunarium_row, list._faunarium_slot
  push_item(item)
  ok(C.insert_item(ctx, row, slot, index - 1))
  if has_record_views() then record_views.note_edit(row, slot, { index = index - 1, shift = 1 }) end
end

---@param list any
---@param item any
function containers.append(list, item)
  check_view(list)
  local row, slot = list._faunarium_row, list._faunarium_slot
  if put_plainly(row, slot, END, item) then return end
  push_item(item)
  ok(C.append_item(ctx, row, slot))
end

---A loop over a list keeps its row, plus 1, and its slot in one number, so that it need not keep a view.
local ROWS = 2 ^ 32

---@param place number
---@param index number
---@return number?, any
local function next_item(place, index)
  local row, slot = tobit(place) - 1, tobit(floor(place / ROWS))
  index = tobit(index)
  if species_changes[row] then record_views.refuse_outdated() end
  if not (index >= 0 and holds(row, slot)) then
    errors.argument("ipairs", "a list", place)
  end
  local item = item_at(row, slot, index)
  if item ~= nil then return index + 1, item end
end

---The same for a row whose agent has changed its species, where only a view can tell if it does so again.
---@param list any
---@param index number
---@return number?, any
local function next_in_view(list, index)
  local item = list[index + 1]
  if item ~= nil then return index + 1, item end
end

---`ipairs` for a list.
---@param list any
---@return function, any, number
function containers.loop_over(list)
  check_view(list)
  local row, slot = list._faunarium_row, list._faunarium_slot
  if species_changes[row] then return next_in_view, list, 0 end
  local value = ctx.row_count > MOST_ROWS_IN_CACHE and heap_value(row, slot)
  if value and value.tag == LIST and value.items.length > 0 and value.items.first.tag == AGENT then
    C.prefetch_agents(ctx, row, slot)
  end
  return next_item, slot * ROWS + row + 1, 0
end

---@param row integer
---@param slot integer
---@param place integer Keys and values are counted in turn, from 0.
---@param fetch function The engine's call that gives it.
---@return any # Nil for a record.
local function part_of_map(row, slot, place, fetch)
  local map = heap_value(row, slot)
  local part = read_in_place(map.items.first + place)
  if part ~= nil then return part end
  local tag = ok(fetch(ctx, row, slot, floor(place / 2)))
  if tag == RECORD then return nil end
  part = receive(tag)
  if type(part) == "string" then heap.learn_text(map.items.first + place, part) end
  return part
end

---A copy of a map for `pairs`: the number 2, and then each key and its value, in order.
---@param map any
---@return any[]
function containers.entries(map)
  local row, slot = map._faunarium_row, map._faunarium_slot
  local count = size(map)
  ok(C.settle(ctx, row, slot))
  guards.burn(count)
  local entries = roomy(2 * count + 1)
  entries[1] = 2
  for index = 0, count - 1 do
    local key = part_of_map(row, slot, 2 * index, C.map_key)
    local item = part_of_map(row, slot, 2 * index + 1, C.container_item)
    if item == nil then item = new_record_view(row, slot, key_parts(key)) end
    entries[2 * index + 2], entries[2 * index + 3] = key, item
  end
  return entries
end

---@param row integer
---@param slot integer
---@param index number From 0.
---@return boolean
local function may_be_a_record(row, slot, index)
  local list = heap_value(row, slot)
  return index >= list.items.length or list.items.first[index].tag == MAP
end

---A record comes out as a table.
---@param list any
---@param index number
---@return any
function containers.remove(list, index)
  local row, slot = list._faunarium_row, list._faunarium_slot
  check_view(list)
  local record = may_be_a_record(row, slot, index - 1) and copy_record(row, slot, IN_A_LIST, index - 1, "", 0) or nil
  local item = record or list[index]
  ok(C.remove_item(ctx, row, slot, index - 1))
  if has_record_views() then
    record_views.note_edit(row, slot, { index = index - 1, shift = -1, old = record, is_removal = true })
  end
  return item
end

---Sorts a list of records apart from its field, since each view would have to follow every move.
---@param list any
---@param count number
---@param sort fun(items: any, count: number, before: function): any
---@param before function
---@return any # What `sort` gives.
function containers.sort(list, count, sort, before)
  if not ffi.istype(native.record_type, list[1]) then return (sort(list, count, before)) end
  local items = values.as_table(list)
  local answer = sort(items, count, before)
  check_view(list)
  values.push_container("list", items, false)
  values.replace_contents(list._faunarium_row, list._faunarium_slot, true)
  return answer
end

---@param list any
---@param index number From 0.
---@param item any
local function put_item(list, index, item)
  local row, slot = list._faunarium_row, list._faunarium_slot
  if put_plainly(row, slot, index, item) then return end
  push_item(item)
  ok(C.set_item(ctx, row, slot, index))
end

---The same in a turn that may hold a view of what is there.
---@param list any
---@param index number From 0.
---@param item any
local function replace_item(list, index, item)
  local row, slot = list._faunarium_row, list._faunarium_slot
  if records.is_at(item, row, slot, IN_A_LIST, index, "") then return end
  local old = copy_record(row, slot, IN_A_LIST, index, "", 0)
  put_item(list, index, item)
  if old then record_views.note_edit(row, slot, { index = index, shift = 0, old = old }) end
end

---@param row integer
---@param slot integer
---@param key any
---@param item any
local function put_entry(row, slot, key, item)
  if is_number(item) and ok(C.map_replace(ctx, row, slot, item, key_parts(key))) ~= 0 then
    return note_place(heap_value(row, slot), slot, key)
  end
  values.push_key(key)
  if item == nil then
    values.push(nil)
  else
    push_item(item)
  end
  ok(C.map_set(ctx, row, slot))
end

---The same in a turn that may hold a view of what is there.
---@param row integer
---@param slot integer
---@param key any
---@param item any
local function replace_entry(row, slot, key, item)
  local tag, number, text, text_length = key_parts(key)
  if records.is_at(item, row, slot, tag, number, text) then return end
  local old = copy_record(row, slot, tag, number, text, text_length)
  put_entry(row, slot, key, item)
  if old then
    local edit = { old = old, is_removal = item == nil }
    record_views.note_edit_of_key(row, slot, tag, tag == tags.text and text or number, edit)
  end
end

---Replaces one number of a list by another with no call, and says whether it could.
---@param list any
---@param index any
---@param item any
---@return boolean
local function replace_number(list, index, item)
  if not (is_number(item) and type(index) == "number" and tobit(index) == index and index >= 1) then return false end
  check_view(list)
  local value = heap_value(list._faunarium_row, list._faunarium_slot)
  if tobit(index) > value.items.length then return false end
  local held = value.items.first + (tobit(index) - 1)
  if held.tag ~= NUMBER or not is_open(value, list._faunarium_slot) then return false end
  held.number = item
  return true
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
    if replace_number(list, index, item) then return end
    local last = length(list)
    containers.position(index, last + 1)
    if item == nil and index >= last then
      return index == last and containers.remove(list, index)
    elseif index > last then
      return containers.append(list, item)
    elseif has_record_views() then
      replace_item(list, index - 1, item)
    else
      put_item(list, index - 1, item)
    end
  end,
})

ffi.metatype(native.map_type, {
  __len = size,
  __eq = are_one,
  __index = function(map, key)
    check_view(map)
    local row, slot = map._faunarium_row, map._faunarium_slot
    local held = value_at_last_place(heap_value(row, slot), slot, key)
    if held and held.tag == NUMBER then return held.number end
    local tag = ok(C.map_get(ctx, row, slot, key_parts(key)))
    if ctx.w ~= 0 then note_place(heap_value(row, slot), slot, key) end
    if tag == RECORD then return (new_record_view(row, slot, key_parts(key))) end
    return (receive(tag))
  end,
  __newindex = function(map, key, item)
    if values.is_outdated(map) then record_views.refuse_outdated() end
    local row, slot = map._faunarium_row, map._faunarium_slot
    local value = heap_value(row, slot)
    local held = is_number(item) and value_at_last_place(value, slot, key)
    if held and held.tag == NUMBER and is_open(value, slot) then
      held.number = item
      return
    end
    local put = has_record_views() and replace_entry or put_entry
    put(row, slot, key, item)
  end,
})

return containers
