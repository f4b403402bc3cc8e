-- Passing a value to or from the engine, and the views that stand for lists and maps.
local closures = require("closures")
local data = require("data")
local engine = require("engine")
local errors = require("errors")
local ffi = require("ffi")
local guards = require("guards")
local handles = require("handles")
local heap = require("heap")
local keys = require("keys")
local native = require("native")
local new_table = require("table.new")
local record_views = require("record_views")
local warnings = require("warnings")

local C, ctx, ok = native.C, native.ctx, native.ok
local agent_type, vec_type, list_type, map_type = native.agent_type, native.vec_type, native.list_type, native.map_type
local record_type = native.record_type
local istype, type = ffi.istype, type
local is_finite_vec, referred = errors.is_finite_vec, handles.referred
local id_of, has_record_views = handles.id, record_views.exist
local burn, WORLD = guards.burn, engine.WORLD
local heap_value, count_of, held_item, HELD_NUMBER = heap.value, heap.count, heap.item, heap.NUMBER

local tags = engine.tags
local NUMBER, BOOLEAN, VEC, REF, TEXT, LIST = tags.number, tags.boolean, tags.vec, tags.ref, tags.text, tags.list
---For an item of a list or a map, this tag means a record, which stays in the engine.
local RECORD = tags.map
---The row that stands for the list or map that the engine gave last.
local RETURNED = engine.RETURNED
---The row whose slots are the lists and maps that this turn has replaced.
local RETIRED = engine.RETIRED
local STORABLE = "a number, true or false, text, a vec or an agent"

local values = {}

---Pushes a value that has no parts, and says whether it was one.
---@param value any
---@return boolean
local function push(value)
  local kind = type(value)
  if kind == "number" and value == value then
    ok(C.push_number(ctx, value))
  elseif kind == "string" then
    ok(C.push_value(ctx, TEXT, 0, 0, 0, value, #value))
  elseif kind == "boolean" then
    ok(C.push_value(ctx, BOOLEAN, value and 1 or 0, 0, 0, "", 0))
  elseif kind == "nil" then
    ok(C.push_value(ctx, REF, 0, 0, 0, "", 0))
  elseif istype(agent_type, value) then
    ok(C.push_value(ctx, REF, value._faunarium_row, id_of(value), 0, "", 0))
  elseif is_finite_vec(value) then
    ok(C.push_value(ctx, VEC, value.x, value.y, value.z, "", 0))
  else
    return false
  end
  return true
end
values.push = push

---@param name any
function values.refuse_name(name)
  errors.raise("the parts of a record have names, and " .. errors.describe(name) .. " is not one", {
    note = "a list or a map can hold records, such as { place = me.pos, food = 3 }, but not lists",
  })
end

---Pushes a name and a value, for a record.
---@param name any
---@param value any
local function push_part(name, value)
  if type(name) ~= "string" then values.refuse_name(name) end
  push(name)
  if not push(value) then
    errors.raise("`" .. name .. "` in a record can be " .. STORABLE .. ", not " .. errors.describe(value))
  end
end
values.push_part = push_part

---Pushes the part after `previous`, and gives its name and how many there now are.
---@param parts table
---@param previous any
---@param count number
---@param fuel number What there was before the first.
---@return any, number
local function push_next_part(parts, previous, count, fuel)
  local name, part = next(parts, previous)
  if name == nil then return nil, count end
  if not (type(name) == "string" and push(name) and push(part)) then
    -- Neither the mistake that is named nor its cost may depend on the order that `next` happens to have.
    ctx.shared.fuel = fuel
    for _, key in ipairs(keys.in_order(parts)) do
      push_part(key, rawget(parts, key))
    end
  end
  return name, count + 1
end

---The first few parts take no loop, since LuaJIT compiles one that is so short badly.
---@param parts table
local function push_record(parts)
  local fuel = ctx.shared.fuel
  local name, count = push_next_part(parts, nil, 0, fuel)
  if name then
    name, count = push_next_part(parts, name, count, fuel)
  end
  if name then
    name, count = push_next_part(parts, name, count, fuel)
  end
  if name then
    name, count = push_next_part(parts, name, count, fuel)
  end
  if name then
    name, count = push_next_part(parts, name, count, fuel)
  end
  while name do
    name, count = push_next_part(parts, name, count, fuel)
  end
  ok(C.pack_container(ctx, 2 * count, 1))
end
values.push_record = push_record

---@param item any
function values.push_item(item)
  if item ~= nil and push(item) then return end
  local is_record = istype(record_type, item)
  if is_record and not record_views.copy_in(item) then
    ok(C.push_record(ctx, item._faunarium_row, item._faunarium_slot, record_views.key_parts(item)))
    return
  end
  local parts = is_record and values.as_table(item) or item
  if type(parts) ~= "table" or closures.is_function(parts) then
    local wanted = "a number, true or false, text, a vec, an agent or a record"
    errors.raise("a list or a map can hold " .. wanted .. ", not " .. errors.describe(item))
  end
  push_record(parts)
end

---A map's key as the engine's calls take it.
---@param key any
---@return integer tag, number number, string text, integer length
local function key_parts(key)
  if type(key) == "string" then
    return TEXT, 0, key, #key
  elseif type(key) == "number" and key == key then
    return NUMBER, key, "", 0
  elseif not istype(agent_type, key) then
    errors.raise("the key of a map must be a number, text or an agent, not " .. errors.describe(key))
  end
  return REF, id_of(key), "", 0
end
values.key_parts = key_parts

---@param key any
function values.push_key(key)
  key_parts(key)
  push(key)
end

---The value that an engine call gave with this tag. A list or a map becomes a table.
---@param tag number
---@return any
local function receive(tag)
  ok(tag)
  if tag == NUMBER then
    return ctx.shared.x
  elseif tag == TEXT then
    if ctx.shared.text_length > 256 then burn(ctx.shared.text_length / 256) end
    return (ffi.string(ctx.shared.text, ctx.shared.text_length))
  elseif tag == REF then
    return (referred(ctx.shared.x, ctx.shared.y))
  elseif tag == BOOLEAN then
    return ctx.shared.x ~= 0
  elseif tag == VEC then
    return (vec_type(ctx.shared.x, ctx.shared.y, ctx.shared.z))
  end
  return (values.copy(RETURNED, 0, tag == LIST, true))
end
values.receive = receive

---@param copy table
local function pop_part(copy)
  local name = receive(C.pop_value(ctx))
  copy[name] = receive(C.pop_value(ctx))
end

---A stored record as a table, or nil if the item is no record.
---@param row integer
---@param slot integer
---@param tag integer
---@param number number
---@param text string
---@param length integer
---@return table?
local function copy_record(row, slot, tag, number, text, length)
  local count = ok(C.unpack_record(ctx, row, slot, tag, number, text, length))
  if count < 0 then return nil end
  local copy = new_table(0, 4)
  -- As in `push_record`.
  if count > 0 then pop_part(copy) end
  if count > 1 then pop_part(copy) end
  if count > 2 then pop_part(copy) end
  if count > 3 then pop_part(copy) end
  for _ = 5, count do
    pop_part(copy)
  end
  return copy
end
values.copy_record = copy_record

---An item of a stored list, with a record as a table.
---@param row integer
---@param slot integer
---@param index integer From 0.
---@return any
function values.item_copy(row, slot, index)
  return copy_record(row, slot, LIST, index, "", 0) or receive(C.container_item(ctx, row, slot, index))
end

---Most lists hold only numbers, which take no call. Gives how many it copied.
---@param copy table
---@param list any Where the engine keeps it.
---@return integer
local function copy_leading_numbers(copy, list)
  for index = 0, count_of(list) - 1 do
    local item = held_item(list, index)
    if item.tag ~= HELD_NUMBER then return index end
    copy[index + 1] = item.number
  end
  return (count_of(list))
end

---A stored list or map as a table.
---@param row integer
---@param slot integer
---@param is_list boolean
---@param is_deep? boolean Whether its records are copied too. Otherwise they are views.
---@return table
function values.copy(row, slot, is_list, is_deep)
  local size = ok(C.container_size(ctx, row, slot))
  ok(C.settle(ctx, row, slot))
  burn(size)
  local copy = is_list and new_table(size, 0) or {}
  local numbers = is_list and row >= WORLD and copy_leading_numbers(copy, heap_value(row, slot)) or 0
  local take_record = is_deep and copy_record or record_views.new
  for index = numbers, size - 1 do
    local key = is_list and index + 1 or receive(C.map_key(ctx, row, slot, index))
    local tag = ok(C.container_item(ctx, row, slot, index))
    if tag ~= RECORD then
      copy[key] = receive(tag)
    elseif is_list then
      copy[key] = take_record(row, slot, LIST, index, "", 0)
    else
      copy[key] = take_record(row, slot, key_parts(key))
    end
  end

  return copy
end

---@param value any
---@return boolean
local function is_view(value)
  return type(value) == "cdata" and (istype(list_type, value) or istype(map_type, value) or istype(record_type, value))
end
values.is_view = is_view

---How many lists and maps have been assigned. Each view holds the count at which it was made.
local assigned = 0
---By slot, the row that was assigned last, and that count just after.
local assigned_rows, assigned_at = {}, {}

---By row, that count just after the last change of species, which gives the row's slots to other fields.
local species_changes = {}
values.species_changes = species_changes

---@param row integer
function values.note_species_change(row)
  assigned = assigned + 1
  species_changes[row] = assigned
  if has_record_views() then record_views.note_species_change(row) end
end

---Whether a view of a list or a map is from before its agent's change of species.
---@param view any
---@return boolean
local function is_outdated(view) return (species_changes[view._faunarium_row] or 0) > view._faunarium_made end
values.is_outdated = is_outdated

---Warns of a view whose field has been given other contents, since in plain Lua it would keep the old ones.
---@param view any
local function check_view(view)
  local made, slot = view._faunarium_made, view._faunarium_slot
  if made == assigned then return end
  if is_outdated(view) then record_views.refuse_outdated() end
  if assigned_rows[slot] == view._faunarium_row and assigned_at[slot] > made then
    local note = "reading a field gives a view of it; to keep a list's items, copy them first: { unpack(me.items) }"
    warnings.warn("this list or map was read from a field that has been assigned since", note)
  end
end
values.check_view = check_view

---@param record any
---@return table
local function record_as_table(record)
  local held = record_views.copy_in(record)
  if not held then
    return copy_record(record._faunarium_row, record._faunarium_slot, record_views.key_parts(record)) or {}
  end
  local copy = {}
  for name, part in next, held do
    copy[name] = part
  end
  return copy
end

---A table with the contents of a list, a map or a record, or the value itself if it is none of them.
---@param value any
---@return any
function values.as_table(value)
  if type(value) ~= "cdata" then return value end
  if not is_view(value) then return (data.as_table(value)) end
  if istype(record_type, value) then return (record_as_table(value)) end
  check_view(value)
  return (values.copy(value._faunarium_row, value._faunarium_slot, istype(list_type, value)))
end

---@param name string
---@param items table
---@return number count
local function push_items(name, items)
  local count = keys.count(items)
  for index = 1, count do
    if rawget(items, index) == nil then
      errors.raise("`" .. name .. "` is a list, but this table has no item " .. index, {
        note = "a list's items count from 1 with no gaps; for other keys, declare a map()",
      })
    end
    values.push_item(rawget(items, index))
  end
  return count
end

---@param entries table
---@return number count Of keys and values together.
local function push_entries(entries)
  local ordered = keys.in_order(entries)
  for _, key in ipairs(ordered) do
    values.push_key(key)
    values.push_item(rawget(entries, key))
  end
  return 2 * #ordered
end

---Pushes a table, a list or a map, to be stored in the field `name`.
---@param name string
---@param value any
---@param as_map boolean
function values.push_container(name, value, as_map)
  if istype(as_map and map_type or list_type, value) then
    check_view(value)
    local row, slot = value._faunarium_row, value._faunarium_slot
    ok(C.settle(ctx, row, slot))
    burn(ok(C.container_size(ctx, row, slot)))
    ok(C.push_stored(ctx, row, slot))
    return
  end
  local contents = values.as_table(value)
  if type(contents) ~= "table" or closures.is_function(contents) then
    errors.assignment(name, as_map and "a map or a table" or "a list or a table", value)
  end
  local count = as_map and push_entries(contents) or push_items(name, contents)
  ok(C.pack_container(ctx, count, as_map and 1 or 0))
end

---@param retired integer
---@param ... any A key, as the engine's calls take it.
---@return table?
local function copy_retired_record(retired, ...) return (copy_record(RETIRED, retired, ...)) end

---Stores the list or map that has been pushed. The engine keeps the old one for any views of its records.
---@param row integer
---@param slot integer
local function replace_contents(row, slot)
  local retired = has_record_views() and ok(C.settle(ctx, row, slot)) and ok(C.retire(ctx, row, slot))
  ok(C.set_heap_value(ctx, row, slot))
  if retired then record_views.note_edit(row, slot, { retired = retired, copy_from = copy_retired_record }) end
end
values.replace_contents = replace_contents

---The same for an assignment to the field, which outdates the views of it.
---@param row integer
---@param slot integer
function values.store_container(row, slot)
  replace_contents(row, slot)
  assigned = assigned + 1
  assigned_rows[slot], assigned_at[slot] = row, assigned
end

---What a new view is to hold.
---@return number
function values.assignment_count() return assigned end

return values
