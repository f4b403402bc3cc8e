-- Functions that rewrite/closures.rs has moved out: a table of what one captures, whose metatable calls it.
local native = require("native")

local ctx, LOADING, metatable_of, type = native.ctx, native.LOADING, debug.getmetatable, type
local setmetatable = setmetatable

local closures = {}

---The metatable of all that one piece of code makes.
---@class ClosureKind
---@field make fun(captured: table): function Gives a true function that does the same.
---@field shared? function If one function serves every time.

---@type table<ClosureKind, true>
local kinds = setmetatable({}, { __mode = "k" })

---Functions that were made as the scripts loaded, or that capture nothing.
---@type table<function, true>
closures.lasting = setmetatable({}, { __mode = "k" })
local lasting = closures.lasting

---@return string
local function as_text() return "function" end

---@param call? function
---@param make fun(captured?: table): function
---@return ClosureKind
function closures.new_kind(call, make)
  local kind = { __call = call, __tostring = as_text, __metatable = false, make = make }
  kinds[kind] = true
  if not call then
    kind.shared = make()
    lasting[kind.shared] = true
  end
  return kind
end

---What a file makes as it loads may be declared to the engine, which wants true functions.
---@param kind ClosureKind
---@param captured table
---@return any
function closures.new(kind, captured)
  if ctx.shared.mode == LOADING then return (kind.make(captured)) end
  return (setmetatable(captured, kind))
end

---@param value any
---@return ClosureKind?
local function kind_of(value)
  local metatable = type(value) == "table" and metatable_of(value)
  return metatable and kinds[metatable] and metatable or nil
end

---Whether a script takes a value for a function.
---@param value any
---@return boolean
function closures.is_function(value) return type(value) == "function" or kind_of(value) ~= nil end

---A true function in place of a callable table, for where Lua wants one. Anything else stays.
---@param value any
---@return any
function closures.as_function(value)
  local kind = kind_of(value)
  if kind then return (kind.make(value)) end
  return value
end

---A value as it must be stored under a key. Lua would look into a callable table that is one of these
---metamethods, or refuse it, and not call it.
---@param key any
---@param value any
---@return any
function closures.under(key, value)
  if type(value) == "table" and (key == "__index" or key == "__newindex" or key == "__call") then
    return (closures.as_function(value))
  end
  return value
end

---@type table<function, string>
local bytecode = {}

---A function that captures nothing, with code of its own. From the third closure of one piece of code on, every
---trace that calls one checks which it is.
---@generic F: function
---@param original F
---@return F
function closures.copy(original)
  bytecode[original] = bytecode[original] or string.dump(original)
  return (assert(loadstring(bytecode[original])))
end

---LuaJIT makes a tight loop only of the first path that it meets. So code that calls a script's function
---in a loop is compiled afresh for each such function.
---@param name string
---@param code string It is given the rest as `...`, and returns a function.
---@param ... any
---@return fun(callback: any): function
function closures.specialised(name, code, ...)
  local arguments, copies = { ... }, setmetatable({}, { __mode = "k" })
  local function copy() return assert(loadstring(code, "=faunarium/" .. name))(unpack(arguments)) end
  return function(callback)
    local key = kind_of(callback) or lasting[callback] and callback or arguments
    if not copies[key] then copies[key] = copy() end
    return copies[key]
  end
end

return closures
