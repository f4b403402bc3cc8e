-- Holding a field to its choices. Those of a list's or a map's items are for the engine to check.
local errors = require("errors")
local ffi = require("ffi")
local model = require("model")
local native = require("native")
local text = require("text")

local istype, vec_type = ffi.istype, native.vec_type

local choices = {}

---@class Choices
---@field has table<any, true>
---@field all any[]
---@field type string

---@param holder Holder
---@param field table
---@return Choices?
local function declared_for(holder, field)
  local marker = rawget(rawget(holder.declared, "state") or {}, field.name)
  local options = type(marker) == "table" and rawget(marker, "_marker") and rawget(marker, "options")
  local listed = options and rawget(options, "choices")
  if not listed or field.type == "list" or field.type == "map" then return nil end
  local declared = { has = {}, all = {}, type = type(select(2, next(listed))) }
  for _, value in next, listed do
    declared.has[value], declared.all[#declared.all + 1] = true, value
  end
  return declared
end

---By name, the choices of each field of a species or of the world that has any.
---@param holder Holder
---@return table<string, Choices>
function choices.of(holder)
  local all = {}
  for _, field in ipairs(holder.fields) do
    all[field.name] = declared_for(holder, field)
  end
  return all
end

---Called for a value that `has` lacks. One of the wrong type is left for the field's own check.
---@param declared Choices
---@param name string
---@param value any
function choices.check(declared, name, value)
  if type(value) ~= declared.type or value ~= value or declared.type == "cdata" and not istype(vec_type, value) then
    return
  end
  for _, choice in ipairs(declared.all) do
    if choice == value then return end
  end
  local words = {}
  for position, choice in ipairs(declared.all) do
    words[position] = text.of(choice)
  end
  table.sort(words)
  local shown = declared.type == "cdata" and text.of(value) or errors.describe(value)
  errors.raise("`" .. name .. "` cannot be " .. shown, { word = text.of(value), choices = words })
end

---By a field's name, the values that every species with choices for it allows.
local undoubted = {}

function choices.bind()
  for _, holder in pairs(model.species) do
    for name, declared in pairs(choices.of(holder)) do
      local common = {}
      for value in pairs(undoubted[name] or declared.has) do
        common[value] = declared.has[value]
      end
      undoubted[name] = common
    end
  end
end

---Whether the engine should see if any member of a group could hold a value.
---@param name string
---@param value any
---@return boolean
function choices.are_in_doubt(name, value)
  local common = undoubted[name]
  return common ~= nil and not common[value]
end

return choices
