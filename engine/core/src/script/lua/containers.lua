-- What lists and maps in fields share. A script holds a view; the contents stay in the engine.
--
-- A view is read before any engine call, across which LuaJIT would have to allocate it.
local ffi = require("ffi")
local heap = require("heap")
local native = require("native")
local referred = require("handles").referred
local values = require("values")
local warnings = require("warnings")

local C, ctx, ok, check_view, tonumber, type = native.C, native.ctx, native.ok, values.check_view, tonumber, type
local AGENT, BOOLEAN, NUMBER, TEXT, VEC = heap.AGENT, heap.BOOLEAN, heap.NUMBER, heap.TEXT, heap.VEC
local known_text, vec_type = heap.known_text, native.vec_type

local containers = {}

---@param item any
---@return boolean
function containers.is_number(item) return type(item) == "number" and item == item end

---@param view any
---@return number
function containers.size(view)
  check_view(view)
  return (ok(C.container_size(ctx, view._faunarium_row, view._faunarium_slot)))
end

---As with tables, only a list and itself are equal.
---@param a any
---@param b any
---@return boolean
function containers.are_one(a, b)
  if not (values.is_view(a) and values.is_view(b)) or ffi.istype(native.record_type, b) then return false end
  if a._faunarium_row == b._faunarium_row and a._faunarium_slot == b._faunarium_slot then return true end
  warnings.warn("lists and maps are compared by identity, not by their contents", "compare their items in a loop")
  return false
end

---@param value any Where the engine keeps it.
---@return any # Nil unless it can be read in place.
function containers.read_in_place(value)
  if value.tag == NUMBER then return value.number end
  if value.tag == AGENT then return (referred(value.row, tonumber(value.id) or 0)) end
  if value.tag == BOOLEAN then return value.truth ~= 0 end
  if value.tag == VEC then return (vec_type(value.x, value.y, value.z)) end
  return value.tag == TEXT and known_text(value) or nil
end

return containers
