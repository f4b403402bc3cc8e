-- A value as Lua that gives the same, by which the console keeps a variable from one line to the next.
local closures = require("closures")
local ffi = require("ffi")
local guards = require("guards")
local handles = require("handles")
local keys = require("keys")
local native = require("native")
local values = require("values")

local DEEPEST = 20

---@param value any
---@param depth? integer
---@return string? # Nil for a group, a function, and whatever holds one.
local function literal(value, depth)
  guards.fuel()
  value, depth = values.as_table(value), depth or 0
  local kind = type(value)
  if kind == "number" then
    return value ~= value and "(0/0)"
      or value == math.huge and "(1/0)"
      or value == -math.huge and "(-1/0)"
      or string.format("%.17g", value)
  elseif kind == "string" then
    return (string.gsub(string.format("%q", value), "\n", "n"))
  elseif kind == "boolean" or kind == "nil" then
    return tostring(value)
  elseif ffi.istype(native.vec_type, value) then
    return string.format("vec(%s, %s, %s)", literal(value.x), literal(value.y), literal(value.z))
  elseif ffi.istype(native.agent_type, value) then
    return string.format('world.agents():where("id", "==", %.17g):list()[1]', handles.id(value))
  elseif ffi.istype(native.cell_type, value) then
    return "world.cell(" .. literal(value.pos) .. ")"
  elseif kind ~= "table" or depth > DEEPEST or closures.is_function(value) or debug.getmetatable(value) then
    return nil
  end
  local parts = {}
  for position, key in ipairs(keys.in_order(value)) do
    local name, item = literal(key, depth + 1), literal(rawget(value, key), depth + 1)
    if not (name and item) then return nil end
    parts[position] = key == position and item or "[" .. name .. "] = " .. item
  end
  return "{ " .. table.concat(parts, ", ") .. " }"
end

return literal
