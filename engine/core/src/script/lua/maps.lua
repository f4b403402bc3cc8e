-- Maps in fields, as containers.lua describes them.
local containers = require("containers")
local ffi = require("ffi")
local guards = require("guards")
local heap = require("heap")
local id_of = require("handles").id
local key_places = require("key_places")
local native = require("native")
local record_views = require("record_views")
local records = require("records")
local roomy = require("sequences").roomy
local values = require("values")

local C, ctx, ok, receive, type = native.C, native.ctx, native.ok, values.receive, type
local agent_type, istype = native.agent_type, ffi.istype
local are_one, is_number, read_in_place, size =
  containers.are_one, containers.is_number, containers.read_in_place, containers.size
local heap_value, key_at, is_open, NUMBER = heap.value, heap.key, heap.is_open, heap.NUMBER
local value_at_last_place, note_place = key_places.value, key_places.note
local check_view, key_parts, push_item, copy_record =
  values.check_view, values.key_parts, values.push_item, values.copy_record
local has_record_views, new_record_view = record_views.exist, record_views.new
local is_outdated, burn = values.is_outdated, guards.burn
local tags = require("engine").tags
local BOOLEAN_TAG, NUMBER_TAG, TEXT_TAG, RECORD = tags.boolean, tags.number, tags.text, tags.map
local SHORT_TEXT, learn_text = heap.SHORT_TEXT, heap.learn_text

local maps = {}

---1 if a map has a key, which is then at `last_entry`, and 0 if not. Negative if only `map_get` can tell.
---@param row integer
---@param slot integer
---@param key any
---@return number
local function has_key(row, slot, key)
  if istype(agent_type, key) then return (ok(C.has_agent_key(ctx, row, slot, id_of(key)))) end
  return is_number(key) and ok(C.has_number_key(ctx, row, slot, key)) or -1
end

---@param row integer
---@param slot integer
---@param index integer From 0.
---@param half 0|1 Its key or its value.
---@param fetch function The engine's call that gives it.
---@return any # Nil for a record.
local function part_of_entry(row, slot, index, half, fetch)
  local part = read_in_place(key_at(heap_value(row, slot), index) + half)
  if part ~= nil then return part end
  local tag = ok(fetch(ctx, row, slot, index))
  if tag == RECORD then return nil end
  part = receive(tag)
  if type(part) == "string" then learn_text(key_at(heap_value(row, slot), index) + half, part) end
  return part
end

---An entry of a settled map.
---@param row integer
---@param slot integer
---@param index integer From 0.
---@return any key, any value
local function entry_at(row, slot, index)
  local key, item = part_of_entry(row, slot, index, 0, C.map_key), part_of_entry(row, slot, index, 1, C.container_item)
  if item == nil then item = new_record_view(row, slot, key_parts(key)) end
  return key, item
end

---`next` for a map.
---@param map any
---@param previous any Nil, or a number, a text or an agent.
---@return any key, any value
function maps.next(map, previous)
  local row, slot = map._faunarium_row, map._faunarium_slot
  local count = size(map)
  ok(C.settle(ctx, row, slot))
  local index = previous == nil and 0 or ok(C.keys_up_to(ctx, row, slot, key_parts(previous)))
  if index >= count then return nil end
  local key, item = entry_at(row, slot, index)
  return key, item
end

---A copy of a map for `pairs`: the number 2, and then each key and its value, in order.
---@param map any
---@return any[]
function maps.entries(map)
  local row, slot = map._faunarium_row, map._faunarium_slot
  local count = size(map)
  ok(C.settle(ctx, row, slot))
  burn(count)
  local entries = roomy(2 * count + 1)
  entries[1] = 2
  for index = 0, count - 1 do
    entries[2 * index + 2], entries[2 * index + 3] = entry_at(row, slot, index)
  end
  return entries
end

---The quick way to store an entry. Says whether it could be taken.
---@param row integer
---@param slot integer
---@param key any
---@param item any
---@return boolean
local function put_plainly(row, slot, key, item)
  if istype(agent_type, key) and is_number(item) then
    return ok(C.put_under_agent(ctx, row, slot, item, key._faunarium_row, id_of(key))) ~= 0
  end
  local key_row, tag, number, text, length = istype(agent_type, key) and key._faunarium_row or 0, key_parts(key)
  if type(item) == "boolean" or is_number(item) then
    local item_tag = type(item) == "boolean" and BOOLEAN_TAG or NUMBER_TAG
    return ok(C.map_put(ctx, row, slot, item_tag, item, key_row, tag, number, text, length)) ~= 0
  end
  if type(item) ~= "string" or #item > SHORT_TEXT or tag == TEXT_TAG then return false end
  return ok(C.map_put(ctx, row, slot, TEXT_TAG, 0, key_row, tag, number, item, #item)) ~= 0
end

---@param row integer
---@param slot integer
---@param key any
---@param item any
local function put_entry(row, slot, key, item)
  if put_plainly(row, slot, key, item) then return note_place(heap_value(row, slot), slot, key) end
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
    record_views.note_edit_of_key(row, slot, tag, tag == TEXT_TAG and text or number, edit)
  end
end

ffi.metatype(native.map_type, {
  __len = size,
  __eq = are_one,
  __index = function(map, key)
    check_view(map)
    local row, slot = map._faunarium_row, map._faunarium_slot
    local held = value_at_last_place(heap_value(row, slot), slot, key)
    local item = held and read_in_place(held)
    if item ~= nil then return item end
    local answer = has_key(row, slot, key)
    if answer == 0 then return nil end
    if answer > 0 then
      note_place(heap_value(row, slot), slot, key)
      item = read_in_place(key_at(heap_value(row, slot), ctx.shared.last_entry) + 1)
      if item ~= nil then return item end
    end
    local tag = ok(C.map_get(ctx, row, slot, key_parts(key)))
    local is_in_place = ctx.shared.w ~= 0
    if is_in_place then note_place(heap_value(row, slot), slot, key) end
    if tag == RECORD then return (new_record_view(row, slot, key_parts(key))) end
    item = receive(tag)
    if tag == TEXT_TAG and is_in_place then
      learn_text(key_at(heap_value(row, slot), ctx.shared.last_entry) + 1, item)
    end
    return item
  end,
  __newindex = function(map, key, item)
    if is_outdated(map) then record_views.refuse_outdated() end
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

return maps
