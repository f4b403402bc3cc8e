-- The `string` that scripts see: all its work burns fuel, and it shows no addresses.
local errors = require("errors")
local guards = require("guards")
local patterns = require("patterns")
local text_of = require("text").of
local warnings = require("warnings")

local burn, make_text, search, sub = guards.burn, guards.make_text, patterns.search, string.sub

local strings = { char = string.char }

---@param name string
---@param value any
---@return string
local function text_argument(name, value)
  if type(value) ~= "string" and type(value) ~= "number" then errors.argument(name, "text", value) end
  return (text_of(value))
end

function strings.len(text) return #text_argument("len", text) end

for _, name in ipairs({ "lower", "upper", "reverse" }) do
  local convert = string[name]
  strings[name] = function(text) return guards.joined(convert(text_argument(name, text))) end
end

---By its code, each text of one byte. Lua would look for it among all texts.
local letters = require("table.new")(255, 0)
for code = 0, 255 do
  letters[code] = string.char(code)
end

function strings.sub(text, first, last)
  warnings.unless_whole("sub", first)
  warnings.unless_whole("sub", last)
  text = text_argument("sub", text)
  if first == last and type(first) == "number" and first >= 1 and first <= #text then
    return letters[string.byte(text, first)]
  end
  return guards.joined(sub(text, first, last))
end

function strings.byte(text, first, last)
  warnings.unless_whole("byte", first)
  text = text_argument("byte", text)
  burn(last and #text / 16 or 0)
  return string.byte(text, first, last)
end

function strings.rep(text, count, separator)
  warnings.unless_whole("rep", count)
  text, separator = text_argument("rep", text), text_argument("rep", separator or "")
  make_text(math.max(#text + #separator, 1) * math.max(errors.number("rep", count), 0))
  return string.rep(text, count, separator)
end

local WHOLE_CONVERSIONS = { c = true, d = true, i = true, o = true, u = true, x = true, X = true }

---By format, the letter of each of its conversions. LuaJIT cannot compile the search for them.
---@type table<string, string[]>
local known_formats, known_count = {}, 0
local MOST_KNOWN, LONGEST_KNOWN = 256, 256

---@param format string
---@return string[]
local function conversions_of(format)
  local conversions = {}
  for conversion in string.gmatch(format, "%%[^%a%%]*(.?)") do
    if conversion == "p" then errors.raise("`format` has no %p, since an address differs from run to run") end
    if conversion ~= "%" then conversions[#conversions + 1] = conversion end
  end
  if known_count == MOST_KNOWN then
    known_formats, known_count = {}, 0
  end
  if #format <= LONGEST_KNOWN then
    known_formats[format], known_count = conversions, known_count + 1
  end
  return conversions
end

---An argument as Lua is to be given it, and a length with the most that it can add.
---@param argument any
---@param conversion? string
---@param length number
---@return number|string, number
local function formatted(argument, conversion, length)
  if WHOLE_CONVERSIONS[conversion] then warnings.unless_whole("format", argument) end
  if type(argument) == "number" and conversion ~= "s" then return argument + 0, length + 64 end
  local text = text_of(argument)
  return text, length + 64 + #text
end

---@param format string
---@param conversions string[]
---@param arguments any[]
---@param count integer
---@return string
local function format_many(format, conversions, arguments, count)
  local length = #format
  for index = 1, count do
    arguments[index], length = formatted(arguments[index], conversions[index], length)
  end
  make_text(length)
  return string.format(format, unpack(arguments, 1, count))
end

function strings.format(format, ...)
  format = text_argument("format", format)
  burn(#format / 16)
  local conversions, count = known_formats[format] or conversions_of(format), select("#", ...)
  if count > #conversions then warnings.extra_argument("format") end
  if count ~= #conversions or count > 4 then return (format_many(format, conversions, { ... }, count)) end

  -- With no loop, so that it is compiled with the step.
  local length, a, b, c, d = #format, ...
  if count >= 1 then
    a, length = formatted(a, conversions[1], length)
  end
  if count >= 2 then
    b, length = formatted(b, conversions[2], length)
  end
  if count >= 3 then
    c, length = formatted(c, conversions[3], length)
  end
  if count >= 4 then
    d, length = formatted(d, conversions[4], length)
  end
  make_text(length)
  return (string.format(format, a, b, c, d))
end

---@param name string
---@param text string
---@param start any
---@return integer
local function start_in(name, text, start)
  warnings.unless_whole(name, start)
  start = start == nil and 1 or math.modf(errors.number(name, start))
  return (math.min(start < 0 and math.max(#text + start + 1, 1) or math.max(start, 1), #text + 1))
end

function strings.find(text, pattern, start, is_plain)
  text, pattern = text_argument("find", text), text_argument("find", pattern)
  start = start_in("find", text, start)
  burn(#pattern / 16)
  if is_plain or not string.find(pattern, "[%^$*+?.(%[%%-]") then
    burn(#text * (1 + #pattern / 16) / 16)
    return string.find(text, pattern, start, true)
  end
  local first, after, captures = search(text, pattern, start, true)
  if not first then return nil end
  return first, after - 1, unpack(captures)
end

---The captures, or the whole match if the pattern has none.
---@param text string
---@param first? integer
---@param after integer
---@param captures any[]
---@return any ...
local function results(text, first, after, captures)
  if #captures > 0 then return unpack(captures) end
  return first and sub(text, first, after - 1)
end

function strings.match(text, pattern, start)
  text = text_argument("match", text)
  return results(text, search(text, text_argument("match", pattern), start_in("match", text, start), true))
end

function strings.gmatch(text, pattern)
  text, pattern = text_argument("gmatch", text), text_argument("gmatch", pattern)
  local from, made_while_loading = 1, guards.is_loading()
  return function()
    guards.assign(made_while_loading, "gmatch")
    local first, after, captures = search(text, pattern, from, false)
    from = first and math.max(after, first + 1) or #text + 2
    return results(text, first, after, captures)
  end
end

---@param replacement string|table|function
---@param whole string
---@param captures any[]
---@return string
local function replace(replacement, whole, captures)
  captures[1] = captures[1] or whole
  if type(replacement) == "string" then
    local length = #replacement
    make_text(length * 16)
    return (
      string.gsub(replacement, "%%(.?)", function(letter)
        local index = string.find(letter, "%d") and tonumber(letter)
        local part = index == 0 and whole
          or index and (captures[index] or errors.raise("this pattern has no capture %" .. index))
          or letter
        length = length + #tostring(part)
        make_text(length)
        return part
      end)
    )
  end
  local result
  if type(replacement) == "table" then
    result = replacement[captures[1]]
  else
    result = replacement(unpack(captures))
  end
  return result and text_argument("gsub", result) or whole
end

function strings.gsub(text, pattern, replacement, most)
  text, pattern = text_argument("gsub", text), text_argument("gsub", pattern)
  replacement = require("closures").as_function(replacement)
  if type(replacement) ~= "table" and type(replacement) ~= "function" then
    replacement = text_argument("gsub", replacement)
  end
  most = most == nil and math.huge or math.floor(errors.number("gsub", most))
  most = sub(pattern, 1, 1) == "^" and math.min(most, 1) or most
  local parts, copied, from, count, length = {}, 1, 1, 0, #text
  while count < most do
    local first, after, captures = search(text, pattern, from, true)
    if not first then break end
    local part = replace(replacement, sub(text, first, after - 1), captures)
    parts[#parts + 1] = sub(text, copied, first - 1) .. part
    copied, from, count, length = after, math.max(after, first + 1), count + 1, length + #part
    guards.check_length(length)
    burn(#part / 16)
  end
  make_text(length)
  return table.concat(parts) .. sub(text, copied), count
end

return strings
