-- Values as text, with no addresses in it, since those differ from run to run.
local errors = require("errors")
local ffi = require("ffi")
local handles = require("handles")
local model = require("model")
local native = require("native")

local istype = ffi.istype

local text = {}

---@param x number
---@param y number
---@param z number
---@return string
local function coordinates(x, y, z) return "(" .. x + 0 .. ", " .. y + 0 .. (z == 0 and "" or ", " .. z) .. ")" end

---`tostring`
---@param value any
---@return string
function text.of(value)
  local kind = type(value)
  if kind == "table" then
    local convert = rawget(debug.getmetatable(value) or {}, "__tostring")
    return convert and text.of((convert(value))) or kind
  elseif kind == "function" then
    return kind
  elseif kind == "number" then
    return tostring(value + 0)
  elseif kind ~= "cdata" then
    return tostring(value)
  elseif istype(native.vec_type, value) then
    return coordinates(value.x, value.y, value.z)
  elseif istype(native.agent_type, value) then
    local row = handles.find(value)
    return (row and model.species_names[row.species] or "dead agent") .. " #" .. handles.id(value)
  elseif istype(native.cell_type, value) then
    return "cell " .. coordinates(handles.place("tostring", value))
  elseif istype(native.link_type, value) then
    return value.network .. " link #" .. value.from.id .. " to #" .. value.to.id
  end
  return errors.describe(value)
end

---`..` for vecs, agents and cells.
---@param first any
---@param second any
---@return string
function text.join(first, second) return text.of(first) .. text.of(second) end

return text
