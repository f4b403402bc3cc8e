-- The globals of a script. Only what is listed here can be reached, and what modules define.
local closures = require("closures")
local errors = require("errors")
local field_types = require("field_types")
local guards = require("guards")
local hints = require("hints")
local native = require("native")
local protected = require("protected")
local sequences = require("sequences")
local strings = require("strings")
local tables = require("tables")
local text = require("text")
local values = require("values")

local C, ctx, ok = native.C, native.ctx, native.ok

local globals = {
  _VERSION = "Lua 5.1",
  assert = assert,
  error = error,
  select = select,
  rawequal = rawequal,
  rawget = rawget,
  rawset = tables.rawset,
  rawlen = function(value) return (sequences.length(value)) end,
  pcall = protected.pcall,
  xpcall = protected.xpcall,
  pairs = tables.pairs,
  ipairs = tables.ipairs,
  next = tables.next,
  unpack = tables.library.unpack,
  tostring = text.of,
  bit = {},
  coroutine = protected.coroutine,
  math = require("maths"),
  species = require("extending"),
  string = strings,
  table = tables.library,
  tests = require("testing"),
  vec = require("vec").construct,
  world = require("world").global,
}

for name, operation in pairs(require("bit")) do
  globals.bit[name] = operation
end

-- These only label their arguments: declaration/ reads and checks them.
for _, marker in ipairs({ "rules", "importer", "param", "gene", "field" }) do
  globals[marker] = function(default, options) return { _marker = marker, default = default, options = options } end
end

for name, field_type in pairs(field_types.by_name) do
  if field_type.constructor then globals[name] = field_type.constructor end
end

function globals.type(value)
  local kind = type(value)
  if kind == "table" and closures.is_function(value) then return "function" end
  return kind == "cdata" and "userdata" or kind
end

function globals.tonumber(value, base)
  if type(value) == "string" then
    guards.burn(#value / 16)
  elseif type(value) ~= "number" then
    return nil
  end
  if base == nil then return (tonumber(value)) end
  return (tonumber(value, base))
end

function globals.getmetatable(value) return type(value) == "table" and getmetatable(value) or nil end

---@param metatable table
---@param event string
local function use_true_function(metatable, event)
  local handler = rawget(metatable, event)
  if type(handler) == "table" and closures.is_function(handler) then
    rawset(metatable, event, closures.as_function(handler))
  end
end

function globals.setmetatable(target, metatable)
  if type(target) ~= "table" then errors.argument("setmetatable", "a table", target) end
  -- See closures.under.
  if type(metatable) == "table" then
    use_true_function(metatable, "__index")
    use_true_function(metatable, "__newindex")
    use_true_function(metatable, "__call")
  end
  return (setmetatable(guards.writable(target), metatable))
end

---As `tostring`, but with the contents of tables, lists and maps.
---@param value any
---@param depth integer
---@return string
local function show(value, depth)
  local entries = values.as_table(value)
  if type(entries) ~= "table" or depth == 0 or text.of(entries) ~= "table" then return text.of(value) end
  local parts = {}
  for key, item in tables.pairs(entries) do
    if #parts == 100 then
      parts[#parts + 1] = "..."
      break
    end
    parts[#parts + 1] = (key == #parts + 1 and "" or text.of(key) .. " = ") .. show(item, depth - 1)
  end
  return "{" .. tables.library.concat(parts, ", ") .. "}"
end

function globals.print(...)
  local parts = { ... }
  for index = 1, select("#", ...) do
    parts[index] = show(parts[index], 3)
  end
  local line = tables.library.concat(parts, "\t")
  ok(C.print(ctx, line, #line))
end

for _, name in ipairs({ "bit", "coroutine", "math", "string", "table" }) do
  local library = globals[name] --[[@as table]]
  local names = errors.names(library)
  guards.libraries[library] = true
  guards.frozen[library] = "put functions of your own in a local, or in a module under lib/"
  setmetatable(library, {
    __metatable = false,
    __index = function(_, key) errors.unknown("the " .. name .. " library has no", key, names, nil, hints[name]) end,
  })
end

-- Methods on text must be the bounded ones too, so the prelude calls `string` by name.
getmetatable("").__index = strings

return globals
