-- Raising errors that say what was wanted, what was given, and what to do.
local closures = require("closures")
local ffi = require("ffi")
local native = require("native")

local istype, type, abs, huge = ffi.istype, type, math.abs, math.huge
local vec_type = native.vec_type

---@class Advice
---@field note? string What to do.
---@field hint? string A few words to show under the place.
---@field is_warning? boolean Whether it is a warning that --strict has made an error.
---@field word? string A name that may be misspelt,
---@field choices? string[] and the names that it may have been meant for.
---@field blame? function The function to point at, when it has already returned.

local errors = {
  ---The last error raised here, so that its advice can be shown if nothing catches it.
  ---@type { message: string?, advice: Advice? }
  last = {},
  ---Tables that have a name of their own in messages.
  ---@type table<table, string>
  known = {},
}

---@param message string
---@param advice? Advice
---@return any # It never returns.
function errors.raise(message, advice)
  errors.last = { message = message, advice = advice }
  error(message, 0)
end

local NOUNS = {
  { native.agent_type, "an agent" },
  { vec_type, "a vec" },
  { native.cell_type, "a cell" },
  { native.link_type, "a link" },
  { native.group_type, "a group" },
  { native.filtered_type, "a group" },
  { native.data_table_type, "a table of the scenario" },
  { native.data_row_type, "a row of a table" },
  { native.list_type, "a list" },
  { native.map_type, "a map" },
  { native.record_type, "a record" },
}

---@param value any
---@return string
function errors.describe(value)
  local kind = type(value)
  if kind == "number" then
    return value ~= value and "NaN" or "the number " .. value
  elseif kind == "string" then
    return 'the text "' .. string.sub(value, 1, 40) .. '"'
  elseif kind == "nil" or kind == "boolean" then
    return tostring(value)
  end
  for _, noun in ipairs(NOUNS) do
    if istype(noun[1], value) then return noun[2] end
  end
  return errors.known[value] or closures.is_function(value) and "a function" or ("a " .. kind)
end

---@param value any
---@return Advice?
local function advice_on(value)
  if value == nil then
    return { note = "a search that finds nobody gives nil, so test for it first: if other then ... end" }
  elseif value ~= value then
    return { note = "look for a division by zero, such as a mean over nobody, or the root of a negative number" }
  end
end

---An argument of the wrong type.
---@param name string The function that was given it.
---@param wanted string
---@param value any
---@return any # It never returns.
function errors.argument(name, wanted, value)
  local advice
  local is_number = type(value) == "number" and value == value
  if is_number and (name == "nearby" or name == "nearest") and string.find(wanted, "a species", 1, true) then
    advice = { note = "the radius comes second, as in " .. name .. "(nil, " .. value .. ")" }
  elseif string.find(wanted, "a vec", 1, true) and (is_number or type(value) == "table") then
    advice = { note = "write vec(x, y)" }
  elseif string.find(wanted, "agent", 1, true) or value ~= nil then
    advice = advice_on(value)
  end
  return errors.raise("`" .. name .. "` needs " .. wanted .. ", not " .. errors.describe(value), advice)
end

---A value that a field cannot hold.
---@param name string
---@param wanted string
---@param value any
function errors.assignment(name, wanted, value)
  errors.raise(
    "`" .. name .. "` must be " .. wanted .. ", not " .. errors.describe(value),
    value ~= nil and advice_on(value) or nil
  )
end

---A method that was called with a dot, or on something else.
---@param name string
---@param owner string
---@return any # It never returns.
function errors.receiver(name, owner)
  return errors.raise(
    "`" .. name .. "` is a method, and needs a colon",
    { note = "write " .. owner .. ":" .. name .. "(...)" }
  )
end

---A name that is not among the choices.
---@param start string The message up to the name.
---@param name any
---@param choices string[]
---@param note? string
---@param known? table<string, string> Advice for names that are no misspelling.
---@return any # It never returns.
function errors.unknown(start, name, choices, note, known)
  local word = (type(name) == "string" or type(name) == "number") and tostring(name) or errors.describe(name)
  if known and known[word] then errors.raise(start .. " `" .. word .. "`", { hint = known[word] }) end
  return errors.raise(start .. " `" .. word .. "`", { word = word, choices = choices, note = note })
end

---@param name string
---@param value any
---@return number
function errors.number(name, value)
  if type(value) ~= "number" or value ~= value then errors.argument(name, "a number", value) end
  return value
end

---@param name string
---@param value any
---@param wanted string
---@return number
function errors.not_negative(name, value, wanted)
  if type(value) ~= "number" or value ~= value or value < 0 then
    errors.argument(name, wanted .. " of 0 or more", value)
  end
  return value
end

---Whether a value is a vec of ordinary numbers.
---@param value any
---@return boolean
function errors.is_finite_vec(value)
  return istype(vec_type, value) and abs(value.x) + abs(value.y) + abs(value.z) < huge
end

---The text keys of a table, in order.
---@param entries table
---@return string[]
function errors.names(entries)
  local names = {}
  for name in pairs(entries) do
    if type(name) == "string" then names[#names + 1] = name end
  end
  table.sort(names)
  return names
end

return errors
