-- Views of the records in lists and maps. A view follows its record as the items around it come and go,
-- and once the record has itself been removed or replaced, it holds a copy.
--
-- So each such edit is noted, in a turn that has made a view. A view catches up when it is next used.
local engine = require("engine")
local errors = require("errors")
local guards = require("guards")
local native = require("native")

local ctx, record_type = native.ctx, native.record_type
local TEXT, IN_A_LIST = engine.tags.text, engine.tags.list
local MOST_TEXTS, ROWS = 1000, 2 ^ 32

local views = {}

---@class Edit
---@field serial number
---@field index? number Of a list, from 0.
---@field shift? number What it adds to the places of the later items.
---@field old? table The record that was there.
---@field retired? integer For a whole field: where the engine keeps what it held.
---@field copy_from? fun(retired: integer, ...: any): table? Gives a record of that, by its key.
---@field copies? table<integer, table<any, table>> Those that it has given, by tag and key.
---@field is_removal? boolean

local turn, serial, serial_at_reset = -1, 0, 0

---By field, the edits to the whole of it or to a list's items; and by field, tag and key, those to a map's.
local edits, edits_by_key = {}, {}
---By row, the serial of its last change of species.
local species_changes = {}
---What the views that have left their fields hold, and whether those were removed on purpose.
local copies, removals = {}, {}
---A view can hold only numbers, so each text that is a key gets one.
local texts, text_numbers = {}, {}

local function begin_turn()
  turn = ctx.shared.turn
  if serial ~= serial_at_reset then
    serial_at_reset = serial
    edits, edits_by_key, species_changes, copies, removals = {}, {}, {}, {}, {}
  end
  if #texts > MOST_TEXTS then
    texts, text_numbers = {}, {}
  end
end

---@param text string
---@return number
local function number_of(text)
  local number = text_numbers[text]
  if number then return number end
  number = #texts + 1
  texts[number], text_numbers[text] = text, number
  return number
end

---@param row integer
---@param slot integer
---@param tag integer That of a map's key, or else of a list.
---@param number number
---@param text? string
---@return any
function views.new(row, slot, tag, number, text)
  if ctx.shared.turn ~= turn then begin_turn() end
  return (record_type(row, slot, tag, 0, tag == TEXT and text and number_of(text) or number, serial))
end

---Whether edits must be noted.
---@return boolean
function views.exist() return ctx.shared.turn == turn end

---@param holder table
---@param key any
---@return table
local function within(holder, key)
  holder[key] = holder[key] or {}
  return holder[key]
end

---@param log Edit[]
---@param edit table
local function note(log, edit)
  serial = serial + 1
  edit.serial, log[#log + 1] = serial, edit
end

---@param row integer
---@param slot integer
---@param edit table
function views.note_edit(row, slot, edit) note(within(edits, slot * ROWS + row), edit) end

---@param row integer
---@param slot integer
---@param tag integer
---@param key number|string
---@param edit table
function views.note_edit_of_key(row, slot, tag, key, edit)
  note(within(within(within(edits_by_key, slot * ROWS + row), tag), key), edit)
end

---@param row integer
function views.note_species_change(row)
  serial = serial + 1
  species_changes[row] = serial
end

function views.refuse_outdated()
  errors.raise("this was read from a field before its agent became another species", {
    note = "read the field again, or end the turn: return me:become(...)",
  })
end

---The place of the first edit that a view has not seen.
---@param log Edit[]
---@param seen number
---@return integer
local function first_after(log, seen)
  local first = #log + 1
  while first > 1 and log[first - 1].serial > seen do
    first = first - 1
  end
  guards.burn((#log + 1 - first) / 4)
  return first
end

local NONE = {}

---Moves a view of a list's item past each edit, up to any that took its record away.
---@param view any
---@param log Edit[]
---@return Edit?
local function follow(view, log)
  for position = first_after(log, view._faunarium_seen), #log do
    local edit, index = log[position], view._faunarium_key
    if edit.retired or edit.old and edit.index == index then return edit end
    if index >= edit.index then view._faunarium_key = index + edit.shift end
  end
end

---@param view any
---@return number|string
local function key_of(view) return view._faunarium_tag == TEXT and texts[view._faunarium_key] or view._faunarium_key end

---Views of one record get one copy.
---@param edit Edit
---@param view any
---@return table?
local function retired_record(edit, view)
  local known, key = within(within(edit, "copies"), view._faunarium_tag), key_of(view)
  known[key] = known[key] or edit.copy_from(edit.retired, views.key_parts(view))
  return known[key]
end

---@param view any
local function catch_up(view)
  local row, tag, seen = view._faunarium_row, view._faunarium_tag, view._faunarium_seen
  local field = view._faunarium_slot * ROWS + row
  local last = follow(view, edits[field] or NONE)
  if tag ~= IN_A_LIST then
    local log = ((edits_by_key[field] or NONE)[tag] or NONE)[key_of(view)] or NONE
    local own = log[first_after(log, seen)]
    if own and not (last and last.serial < own.serial) then last = own end
  end

  local changed_at = species_changes[row]
  if changed_at and changed_at > seen and not (last and last.serial < changed_at) then views.refuse_outdated() end
  if last then
    local number = #copies + 1
    copies[number], removals[number] = last.old or retired_record(last, view), last.is_removal
    view._faunarium_copy = number
  end
  view._faunarium_seen = serial
end

---What a view holds if its record has left the field, and whether that was by a removal.
---@param view any
---@return table?, boolean?
function views.copy_in(view)
  if view._faunarium_seen ~= serial and view._faunarium_copy == 0 then catch_up(view) end
  local number = view._faunarium_copy
  if number == 0 then return nil end
  return copies[number], removals[number]
end

---A view's key as the engine's calls take it. It must have caught up.
---@param view any
---@return integer tag, number number, string text, integer length
function views.key_parts(view)
  local tag = view._faunarium_tag
  if tag ~= TEXT then return tag, view._faunarium_key, "", 0 end
  local text = texts[view._faunarium_key]
  return tag, 0, text, #text
end

return views
