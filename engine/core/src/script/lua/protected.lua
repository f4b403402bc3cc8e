-- `pcall`, `xpcall` and coroutines. No script may catch a limit, or keep a coroutine from one callback to the next.
local closures = require("closures")
local errors = require("errors")
local guards = require("guards")
local native = require("native")

local C, ctx, ok = native.C, native.ctx, native.ok

---Each one that resumes another takes some of the thread's own stack.
local DEEPEST = 100

local protected = {}

---@param reason any
---@return boolean
local function is_fatal(reason)
  if type(reason) ~= "string" then return false end
  local advice = errors.last.message == reason and errors.last.advice
  return reason == "not enough memory"
    or string.find(string.sub(reason, 1, 200), "stack overflow", 1, true) ~= nil
    or (advice and advice.is_warning == true)
    or false
end

---@param succeeded boolean
---@param ... any
---@return boolean, any ...
local function unless_fatal(succeeded, ...)
  if not succeeded then
    if ctx.shared.fuel < 0 then ok(C.out_of_fuel(ctx)) end
    if is_fatal((...)) then error((...), 0) end
    guards.burn(200)
  end
  return succeeded, ...
end

function protected.pcall(attempt, ...) return unless_fatal(pcall(attempt, ...)) end

---@param handler function
---@param succeeded boolean
---@param ... any
---@return boolean, any ...
local function handled(handler, succeeded, ...)
  if succeeded then return true, ... end
  return false, handler(...)
end

function protected.xpcall(attempt, handler, ...) return handled(handler, unless_fatal(pcall(attempt, ...))) end

---Scripts' own coroutines, each with how many are running beneath it. The engine's tasks are not among them.
---@type table<thread, integer>
local depths = setmetatable({}, { __mode = "k" })

local library = { status = coroutine.status }
protected.coroutine = library

function library.running()
  local thread = coroutine.running()
  return depths[thread] and thread or nil
end

function library.create(body)
  if guards.is_loading() then
    errors.raise("a coroutine cannot be made while a script is loading", {
      note = "it lasts for one callback; keep what must last longer in a field under `state`",
    })
  end
  guards.burn(20)
  local thread = coroutine.create(closures.as_function(body))
  depths[thread] = 0
  return thread
end

function library.resume(thread, ...)
  if not depths[thread] then errors.argument("resume", "a coroutine", thread) end
  local depth = (depths[coroutine.running()] or 0) + 1
  if depth > DEEPEST then error("stack overflow", 0) end
  if coroutine.status(thread) == "suspended" then depths[thread] = depth end
  guards.burn(4)
  return unless_fatal(coroutine.resume(thread, ...))
end

function library.yield(...)
  if not library.running() then errors.raise("`yield` is called outside a coroutine") end
  return coroutine.yield(...)
end

---@param succeeded boolean
---@param ... any
---@return any ...
local function results(succeeded, ...)
  if not succeeded then error((...), 0) end
  return ...
end

function library.wrap(body)
  local thread = library.create(body)
  return function(...) return results(library.resume(thread, ...)) end
end

return protected
