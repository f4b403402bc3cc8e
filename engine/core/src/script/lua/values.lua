-- Sending any value to the engine and receiving one. calls/values.rs is the other half.
local fault = require("fault")
local ffi = require("ffi")
local handles = require("handles")
local native = require("native")

local C, ctx, ok = native.C, native.ctx, native.ok
local agent_type, vec_type, list_type, map_type = native.agent_type, native.vec_type, native.list_type, native.map_type
local istype, type = ffi.istype, type

local NIL, NUMBER, BOOLEAN, TEXT, VEC, AGENT, LIST = 0, 1, 2, 3, 4, 5, 6
---The row that stands for the list or map that the engine gave last.
local GIVEN = -2
local STORABLE = "a number, true or false, text, a vec or an agent"

local values = {}

---Pushes a value that has no parts, and says whether it was one.
---@param value any
---@return boolean
local function push(value)
  local kind = type(value)
  if kind == "number" and value == value then
    ok(C.push(ctx, NUMBER, value, 0, 0, "", 0))
  elseif kind == "string" then
    ok(C.push(ctx, TEXT, 0, 0, 0, value, #value))
  elseif kind == "boolean" then
    ok(C.push(ctx, BOOLEAN, value and 1 or 0, 0, 0, "", 0))
  elseif kind == "nil" then
    ok(C.push(ctx, NIL, 0, 0, 0, "", 0))
  elseif istype(agent_type, value) then
    ok(C.push(ctx, AGENT, value._row, handles.id(value), 0, "", 0))
  elseif fault.is_finite_vec(value) then
    ok(C.push(ctx, VEC, value.x, value.y, value.z, "", 0))
  else
    return false
  end
  return true
end
values.push = push

---@param item any
function values.push_item(item)
  if item == nil or not push(item) then
    fault.raise("a list or a map can hold " .. STORABLE .. ", not " .. fault.describe(item))
  end
end

---@param key any
function values.push_key(key)
  local kind = type(key)
  if not ((kind == "number" or kind == "string" or istype(agent_type, key)) and push(key)) then
    fault.raise("the key of a map must be a number, text or an agent, not " .. fault.describe(key))
  end
end

---The value that an engine call gave with this tag. A list or a map becomes a table.
---@param tag number
---@return any
local function receive(tag)
  if tag == NUMBER then
    return ctx.x
  elseif tag == TEXT then
    return (ffi.string(ctx.text, ctx.text_length))
  elseif tag == AGENT then
    return (handles.referred(ctx.x, ctx.y))
  elseif tag == BOOLEAN then
    return ctx.x ~= 0
  elseif tag == VEC then
    return (vec_type(ctx.x, ctx.y, ctx.z))
  elseif ok(tag) == NIL then
    return nil
  end
  return (values.copy(GIVEN, 0, tag == LIST))
end
values.receive = receive

---A stored list or map as a table.
---@param row integer
---@param slot integer
---@param is_list boolean
---@return table
function values.copy(row, slot, is_list)
  local copy = {}
  for index = 0, ok(C.size(ctx, row, slot)) - 1 do
    local key = is_list and index + 1 or receive(C.key(ctx, row, slot, index))
    copy[key] = receive(C.item(ctx, row, slot, index))
  end
  require("guards").burn(#copy)
  return copy
end

---A table with the contents of a list or map, or the value itself if it is neither.
---@param value any
---@return any
function values.as_table(value)
  local is_list = istype(list_type, value)
  return (is_list or istype(map_type, value)) and values.copy(value._row, value._slot, is_list) or value
end

---Pushes a table, a list or a map, to be stored in the field `name`.
---@param name string
---@param value any
---@param as_map boolean
function values.push_container(name, value, as_map)
  local contents, count = values.as_table(value), 0
  if type(contents) ~= "table" then
    fault.assignment(name, as_map and "a map or a table" or "a list or a table", value)
  end
  for key in next, contents do
    count = count + 1
    if as_map then values.push_key(key) end
    values.push_item(rawget(contents, as_map and key or count))
  end
  ok(C.pack(ctx, as_map and 2 * count or count, as_map and 1 or 0))
end

return values
