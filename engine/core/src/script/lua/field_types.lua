-- Declaring, reading and writing a field of each type. schema/field_type.rs is the same for Rust.
local engine = require("engine")
local errors = require("errors")
local ffi = require("ffi")
local handles = require("handles")
local heap = require("heap")
local native = require("native")
local values = require("values")

local C, ctx, ok = native.C, native.ctx, native.ok
local agent_type, vec_type, list_type, map_type = native.agent_type, native.vec_type, native.list_type, native.map_type
local band, istype, type, LAST_WATCHED = bit.band, ffi.istype, type, engine.WATCHED_SLOTS - 1
local heap_value, id_of, is_finite_vec, referred = heap.value, handles.id, errors.is_finite_vec, handles.referred
local assignment_count, receive, store_container = values.assignment_count, values.receive, values.store_container

local field_types = {}

---@param name string
---@param value any
local function check_vec(name, value)
  if not is_finite_vec(value) then
    if istype(vec_type, value) then
      errors.raise("`" .. name .. "` cannot hold NaN or an endless number: this is " .. value, {
        note = "look for a division by zero, such as a mean over nobody",
      })
    end
    errors.assignment(name, "a vec", value)
  end
end
field_types.check_vec = check_vec

---`words` are the numbers of an agent or of the world, and `row` says whose they are.
---@class FieldType
---@field get fun(words: any, slot: integer, row: integer): any
---@field set fun(words: any, slot: integer, row: integer, name: string, value: any)
---@field match? fun(words: any, slot: integer, row: integer, name: string, text: string): string|true?
---@field constructor? function The global that declares such a field, if no plain default does.

---@type table<string, FieldType>
local types = {}
field_types.by_name = types

---Tells the engine of a change, if it is keeping a tally that depends on the field.
---@param slot integer
---@param row integer
local function note_write(slot, row)
  if ctx.shared.watched[band(slot, LAST_WATCHED)] ~= 0 then ok(C.note_write(ctx, row)) end
end

types.number = {
  get = function(words, slot) return words[slot] end,
  set = function(words, slot, row, name, value)
    if type(value) ~= "number" or value ~= value then errors.assignment(name, "a number", value) end
    words[slot] = value
    note_write(slot, row)
  end,
}

types.boolean = {
  get = function(words, slot) return words[slot] ~= 0 end,
  set = function(words, slot, row, name, value)
    if type(value) ~= "boolean" then errors.assignment(name, "true or false", value) end
    words[slot] = value and 1 or 0
    note_write(slot, row)
  end,
}

types.vec = {
  get = function(words, slot) return (vec_type(words[slot], words[slot + 1], words[slot + 2])) end,
  set = function(words, slot, row, name, value)
    check_vec(name, value)
    words[slot], words[slot + 1], words[slot + 2] = value.x, value.y, value.z
    note_write(slot, row)
  end,
}

types.ref = {
  constructor = function(options) return { _marker = "ref", options = options } end,
  get = function(words, slot) return (referred(words[slot], words[slot + 1])) end,
  set = function(words, slot, row, name, value)
    if istype(agent_type, value) then
      words[slot], words[slot + 1] = value._faunarium_row, id_of(value)
    elseif value == nil then
      words[slot], words[slot + 1] = 0, 0
    else
      errors.assignment(name, "an agent or nil", value)
    end
    note_write(slot, row)
  end,
}

local known_text, match = heap.known_text, heap.match

---@param row integer
---@param slot integer
---@return string
local function fetch_text(row, slot)
  local text = receive(C.get_heap_value(ctx, row, slot))
  heap.learn_text(heap_value(row, slot), text)
  return text
end

types.text = {
  get = function(_, slot, row) return known_text(heap_value(row, slot)) or fetch_text(row, slot) end,
  match = function(_, slot, row, _, text) return (match(heap_value(row, slot), text)) end,
  set = function(_, slot, row, name, value)
    if type(value) ~= "string" then errors.assignment(name, "text", value) end
    if known_text(heap_value(row, slot)) ~= value then ok(C.set_text(ctx, row, slot, value, #value)) end
  end,
}

types.list = {
  constructor = function(default, options) return { _marker = "list", default = default, options = options } end,
  get = function(_, slot, row) return (list_type(row, slot, assignment_count())) end,
  set = function(_, slot, row, name, value)
    values.push_container(name, value, false)
    store_container(row, slot)
  end,
}

types.map = {
  constructor = function(default, options) return { _marker = "map", default = default, options = options } end,
  get = function(_, slot, row) return (map_type(row, slot, assignment_count())) end,
  set = function(_, slot, row, name, value)
    values.push_container(name, value, true)
    store_container(row, slot)
  end,
}

return field_types
