-- The globals of a script. Only what is listed here can be reached.
local errors = require("errors")
local guards = require("guards")
local native = require("native")
local strings = require("strings")
local tables = require("tables")
local text = require("text")
local values = require("values")

local C, ctx, ok = native.C, native.ctx, native.ok

local globals = {
  assert = assert,
  error = error,
  select = select,
  rawequal = rawequal,
  rawget = rawget,
  pairs = tables.pairs,
  ipairs = tables.ipairs,
  next = tables.next,
  unpack = tables.library.unpack,
  tostring = text.of,
  bit = {},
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

for name, field_type in pairs(values.types) do
  if field_type.constructor then globals[name] = field_type.constructor end
end

function globals.type(value)
  local kind = type(value)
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

function globals.rawset(target, key, value) return rawset(guards.writable(target), guards.key(key), value) end

function globals.getmetatable(value) return type(value) == "table" and getmetatable(value) or nil end

function globals.setmetatable(target, metatable)
  if type(metatable) == "table" then
    guards.key(rawget(metatable, "__mode") and "__mode")
    -- A table here would be written to without any check.
    if type(rawget(metatable, "__newindex")) == "table" then
      errors.argument("setmetatable", "a function as __newindex", metatable)
    end
  end
  return setmetatable(guards.writable(target), metatable)
end

---Passes on what `pcall` gave, unless it is a limit: no script may catch those.
---@param succeeded boolean
---@param ... any
---@return boolean, any ...
local function unless_fatal(succeeded, ...)
  local reason = ...
  if not succeeded then
    if ctx.fuel < 0 then
      ok(C.out_of_fuel(ctx))
    elseif
      type(reason) == "string" and (reason == "not enough memory" or string.find(reason, "stack overflow", 1, true))
    then
      error(reason, 0)
    end
    guards.burn(200)
  end
  return succeeded, ...
end

function globals.pcall(attempt, ...) return unless_fatal(pcall(attempt, ...)) end

---@param handler function
---@param succeeded boolean
---@param ... any
---@return boolean, any ...
local function handled(handler, succeeded, ...)
  if succeeded then return true, ... end
  return false, handler(...)
end

function globals.xpcall(attempt, handler, ...) return handled(handler, unless_fatal(pcall(attempt, ...))) end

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

for _, name in ipairs({ "bit", "math", "string", "table" }) do
  local library = globals[name] --[[@as table]]
  local names = errors.names(library)
  guards.frozen[library] = "put functions of your own in a local, or in a module under lib/"
  setmetatable(library, {
    __metatable = false,
    __index = function(_, key) errors.unknown("the " .. name .. " library has no", key, names) end,
  })
end

-- Methods on text must be the bounded ones too, so the prelude calls `string` by name.
getmetatable("").__index = strings

local WITHHELD = {
  _G = true,
  collectgarbage = true,
  coroutine = true,
  debug = true,
  dofile = true,
  ffi = true,
  getfenv = true,
  io = true,
  jit = true,
  load = true,
  loadfile = true,
  loadstring = true,
  newproxy = true,
  os = true,
  package = true,
  setfenv = true,
}

return setmetatable(globals, {
  __index = function(_, name)
    if WITHHELD[name] then
      errors.raise("`" .. name .. "` is not available to scripts", {
        note = "a model can reach nothing outside its world, so that it is safe to run and repeats exactly",
      })
    end
    local note = "declare it with `local` above this line; a field is me.NAME, and a parameter p.NAME"
    errors.unknown("there is no variable", name, errors.names(globals), note)
  end,
})
