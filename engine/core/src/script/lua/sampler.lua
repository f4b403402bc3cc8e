-- Samples where scripts are, and notes where LuaJIT gives up compiling them. See profile.rs.
local compiler = require("compiler")
local native = require("native")
local profiler = require("jit.profile")
local util = require("jit.util")

local DEEPEST_FRAME = 30
---LuaJIT's code for a trace that met a bytecode which it cannot compile.
local UNSUPPORTED_BYTECODE = 7

local sampler = {}
local found = { samples = 0, interpreted = 0, flushes = 0, slow_lines = {}, obstacles = {} }

---The innermost line of a script, as "sheep.lua:9".
---@param thread thread
---@return string?
local function script_line(thread)
  for level = 0, DEEPEST_FRAME do
    local info = debug.getinfo(thread, level, "Slf")
    if not info then return nil end
    if info.what ~= "C" and getfenv(info.func) ~= _G then
      return string.sub(info.source, 2) .. ":" .. info.currentline
    end
  end
end

---@param thread thread
---@param count integer
---@param state string
local function on_sample(thread, count, state)
  -- Time outside Lua is reported when it is next entered.
  local line = native.ctx.mode ~= native.LOADING and state ~= "C" and script_line(thread)
  found.samples = found.samples + ((line or state == "N") and count or 0)
  if line and state == "I" then
    found.interpreted = found.interpreted + count
    found.slow_lines[line] = (found.slow_lines[line] or 0) + count
  end
end

---@param event string
---@param _ integer
---@param func function
---@param position integer
---@param reason any
local function on_trace(event, _, func, position, reason)
  if event == "flush" then
    found.flushes = found.flushes + 1
  elseif event == "abort" and reason == UNSUPPORTED_BYTECODE and getfenv(func) ~= _G then
    local info = util.funcinfo(func, position)
    local line = string.sub(info.source, 2) .. ":" .. info.currentline
    found.obstacles[line] = (found.obstacles[line] or 0) + 1
  end
end

function sampler.start()
  profiler.start("i1", on_sample)
  compiler.listener = on_trace
end

---@return table
function sampler.stop()
  compiler.listener = nil
  profiler.stop()
  return found
end

return sampler
