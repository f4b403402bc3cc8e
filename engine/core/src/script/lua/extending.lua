-- `species { extends = base, ... }`: a species that starts from another.
local errors = require("errors")

local MERGED = { "look", "body", "params", "state", "genes", "methods", "phases", "keys" }

---@param value any
---@return boolean
local function is_marker(value) return type(value) == "table" and rawget(value, "_marker") ~= nil end

---@param base any
---@param own any
---@return any
local function merged(base, own)
  if type(base) ~= "table" or type(own) ~= "table" then return own == nil and base or own end
  local all = {}
  for name, value in next, base do
    all[name] = value
  end
  for name, value in next, own do
    local old = all[name]
    -- A plain value takes the place of a default, and keeps its range and mutation.
    local keeps_options = is_marker(old) and old.options ~= nil and not is_marker(value)
    all[name] = keeps_options and { _marker = old._marker, default = value, options = old.options } or value
  end
  return all
end

---@param own any
---@return table
return function(own)
  local base = type(own) == "table" and rawget(own, "extends") or nil
  if base == nil then return { _marker = "species", default = own } end
  if not (is_marker(base) and base._marker == "species" and type(base.default) == "table") then
    errors.argument("extends", 'a species, as in extends = require("lib.animal")', base)
  end
  local all = merged(base.default, own)
  for _, part in ipairs(MERGED) do
    all[part] = merged(base.default[part], own[part])
  end
  if type(base.default.tags) == "table" and type(own.tags) == "table" then
    all.tags = { unpack(base.default.tags) }
    table.move(own.tags, 1, #own.tags, #all.tags + 1, all.tags)
  end
  all.extends = nil
  return { _marker = "species", default = all }
end
