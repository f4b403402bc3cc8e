-- Reading and writing the parts of a record, through a view.
local errors = require("errors")
local ffi = require("ffi")
local heap = require("heap")
local key_places = require("key_places")
local native = require("native")
local values = require("values")
local views = require("record_views")
local warnings = require("warnings")

local C, ctx, ok, record_type = native.C, native.ctx, native.ok, native.record_type
local copy_in, key_parts, receive, istype, type = views.copy_in, views.key_parts, values.receive, ffi.istype, type
local heap_value, count_of, held_item, LIST, MAP = heap.value, heap.count, heap.item, heap.LIST, heap.MAP
local read_in_place, value_at_last_place = require("containers").read_in_place, key_places.value
local TEXT, IN_A_LIST = require("engine").tags.text, require("engine").tags.list

---Added to a slot, it keeps the places of records' parts apart from those of maps' keys.
local PARTS = 512

local records = {}

---Whether a value is a view of the record that is now at this place.
---@param value any
---@param row integer
---@param slot integer
---@param tag integer
---@param number number
---@param text string
---@return boolean
function records.is_at(value, row, slot, tag, number, text)
  if not istype(record_type, value) or copy_in(value) then return false end
  if value._faunarium_row ~= row or value._faunarium_slot ~= slot then return false end
  local own_tag, own_number, own_text = key_parts(value)
  return own_tag == tag and own_number == number and own_text == text
end

---@param a any
---@param b any
---@return boolean
local function are_one(a, b)
  if not (istype(record_type, a) and istype(record_type, b)) then return false end
  local copy = copy_in(a)
  if copy then return rawequal(copy, (copy_in(b))) end
  return (records.is_at(b, a._faunarium_row, a._faunarium_slot, key_parts(a)))
end

---Where the engine keeps a record of a list, unless a simultaneous step has just added it.
---@param row integer
---@param slot integer
---@param index integer From 0.
---@return any
local function stored_record(row, slot, index)
  local list = heap_value(row, slot)
  if list.tag ~= LIST or index >= count_of(list) then return nil end
  local item = held_item(list, index)
  return item.tag == MAP and item or nil
end

---@param record any
---@param name any
---@return any
local function get(record, name)
  if type(name) ~= "string" then values.refuse_name(name) end
  local copy = copy_in(record)
  if copy then return copy[name] end
  local row, slot, tag, number, text = record._faunarium_row, record._faunarium_slot, key_parts(record)
  local stored = tag == IN_A_LIST and stored_record(row, slot, bit.tobit(number))
  local held = stored and value_at_last_place(stored, PARTS + slot, name)
  if held then
    local part = read_in_place(held)
    if part ~= nil then return part end
  end

  if tag == TEXT then values.push(text) end
  local found = ok(C.record_get(ctx, row, slot, tag, number, name, #name))
  if stored and ctx.shared.w ~= 0 then key_places.note(stored, PARTS + slot, name) end
  return (receive(found))
end

---@param record any
---@param name any
---@param value any
local function set(record, name, value)
  local copy, was_removed = copy_in(record)
  if not copy then
    values.push_part(name, value)
    ok(C.record_set(ctx, record._faunarium_row, record._faunarium_slot, key_parts(record)))
    return
  end
  if type(name) ~= "string" then values.refuse_name(name) end
  if not was_removed then
    local note = "storing or sorting records copies them: read this one from its field again"
    warnings.warn("this record has been replaced in its field, which this change does not reach", note)
  end
  copy[name] = value
end

ffi.metatype(record_type, {
  __index = get,
  __newindex = set,
  __eq = are_one,
  __len = function() errors.raise("a record has no length", { note = "go through its parts with pairs(record)" }) end,
})

return records
