-- Lists in fields, as containers.lua describes them.
local containers = require("containers")
local errors = require("errors")
local ffi = require("ffi")
local handles = require("handles")
local heap = require("heap")
local native = require("native")
local record_views = require("record_views")
local records = require("records")
local values = require("values")
local warnings = require("warnings")

local C, ctx, ok, receive = native.C, native.ctx, native.ok, values.receive
local agent_type, istype, type, floor, tobit = native.agent_type, ffi.istype, type, math.floor, bit.tobit
local are_one, is_number, read_in_place, size =
  containers.are_one, containers.is_number, containers.read_in_place, containers.size
local heap_value, holds, count_of, held_item, is_open = heap.value, heap.holds, heap.count, heap.item, heap.is_open
local AGENT, LIST, MAP, NUMBER = heap.AGENT, heap.LIST, heap.MAP, heap.NUMBER
local check_view, push_item, copy_record = values.check_view, values.push_item, values.copy_record
local species_changes, has_record_views, new_record_view = values.species_changes, record_views.exist, record_views.new
local id_of = handles.id
local tags = require("engine").tags
local IN_A_LIST, RECORD = tags.list, tags.map

---An index that is past the end of any list.
local END = -1
local MOST_ROWS_IN_CACHE = 4000

local lists = {}

---The quick way to store an item. Says whether it could be taken.
---@param row integer
---@param slot integer
---@param index number From 0.
---@param item any
---@return boolean
local function put_plainly(row, slot, index, item)
  if is_number(item) then return ok(C.put_number(ctx, row, slot, index, item)) ~= 0 end
  if not istype(agent_type, item) then return false end
  return ok(C.put_agent(ctx, row, slot, index, item._faunarium_row, id_of(item))) ~= 0
end

---What a simultaneous step adds to its own list is kept apart.
---@param row integer
---@return boolean
local function may_have_items_apart(row) return row >= 0 and row == ctx.shared.buffered_row end

---@param list any
---@return number
local function length(list)
  local row = list._faunarium_row
  if may_have_items_apart(row) then return (size(list)) end
  check_view(list)
  return (count_of(heap_value(row, list._faunarium_slot)))
end

---An item of a list, or nil.
---@param row integer
---@param slot integer
---@param index integer From 0.
---@return any
local function item_at(row, slot, index)
  local list = heap_value(row, slot)
  if list.tag == LIST then
    if index < count_of(list) then
      local item = read_in_place(held_item(list, index))
      if item ~= nil then return item end
      if held_item(list, index).tag == MAP then return (new_record_view(row, slot, IN_A_LIST, index)) end
    elseif not may_have_items_apart(row) then
      return nil
    end
  end
  local tag = ok(C.container_item(ctx, row, slot, index))
  if tag == RECORD then return (new_record_view(row, slot, IN_A_LIST, index)) end
  local item = receive(tag)
  if type(item) == "string" and list.tag == LIST and index < count_of(list) then
    heap.learn_text(held_item(list, index), item)
  end
  return item
end

---@param index any
---@param last number
---@return number
function lists.position(index, last)
  if type(index) ~= "number" or index % 1 ~= 0 or index < 1 or index > last then
    if last == 0 then errors.raise("this list is empty, so nothing can be taken from it") end
    errors.raise("a position in this list must be from 1 to " .. last .. ", not " .. errors.describe(index))
  end
  return index
end

---@param list any
---@param index number
---@param item any
function lists.insert(list, index, item)
  local row, slot = list._faunarium_row, list._faunarium_slot
  push_item(item)
  ok(C.insert_item(ctx, row, slot, index - 1))
  if has_record_views() then record_views.note_edit(row, slot, { index = index - 1, shift = 1 }) end
end

---@param list any
---@param item any
function lists.append(list, item)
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
  if not (index >= 0 and holds(row, slot)) then errors.argument("ipairs", "a list", place) end
  local item = item_at(row, slot, index)
  if item ~= nil then return index + 1, item end
end

---The same through a view of a list or a map. Only that can tell if an agent changes its species again.
---@param list any
---@param index number
---@return number?, any
local function next_in_view(list, index)
  local item = list[index + 1]
  if item ~= nil then return index + 1, item end
end
lists.next_in_view = next_in_view

---`ipairs` for a list.
---@param list any
---@return function, any, number
function lists.loop_over(list)
  check_view(list)
  local row, slot = list._faunarium_row, list._faunarium_slot
  if species_changes[row] then return next_in_view, list, 0 end
  local value = ctx.shared.row_count > MOST_ROWS_IN_CACHE and heap_value(row, slot)
  if value and value.tag == LIST and count_of(value) > 0 and held_item(value, 0).tag == AGENT then
    C.prefetch_agents(ctx, row, slot)
  end
  return next_item, slot * ROWS + row + 1, 0
end

---@param row integer
---@param slot integer
---@param index number From 0.
---@return boolean
local function may_be_a_record(row, slot, index)
  local list = heap_value(row, slot)
  return index >= count_of(list) or held_item(list, index).tag == MAP
end

---A record comes out as a table.
---@param list any
---@param index number
---@return any
function lists.remove(list, index)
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
function lists.sort(list, count, sort, before)
  if not ffi.istype(native.record_type, list[1]) then return (sort(list, count, before)) end
  local items = values.as_table(list)
  local answer = sort(items, count, before)
  check_view(list)
  values.push_container("list", items, false)
  values.replace_contents(list._faunarium_row, list._faunarium_slot)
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

---Replaces one number of a list by another with no call, and says whether it could.
---@param list any
---@param index any
---@param item any
---@return boolean
local function replace_number(list, index, item)
  if not (is_number(item) and type(index) == "number" and tobit(index) == index and index >= 1) then return false end
  check_view(list)
  local value = heap_value(list._faunarium_row, list._faunarium_slot)
  if tobit(index) > count_of(value) then return false end
  local held = held_item(value, tobit(index) - 1)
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
    elseif floor(index) ~= index then
      warnings.warn("a list has nothing at a fraction", "use math.round or math.floor", index)
    end
  end,
  __newindex = function(list, index, item)
    if replace_number(list, index, item) then return end
    local last = length(list)
    lists.position(index, last + 1)
    if item == nil and index >= last then
      return index == last and lists.remove(list, index)
    elseif index > last then
      return lists.append(list, item)
    elseif has_record_views() then
      replace_item(list, index - 1, item)
    else
      put_item(list, index - 1, item)
    end
  end,
})

return lists
