-- Samples where scripts are, and notes where LuaJIT gives up compiling them. See profile.rs.
local compiler = require("compiler")
local loader = require("loader")
local profiler = require("jit.profile")
local util = require("jit.util")

local DEEPEST_FRAME = 30
---LuaJIT's codes for a trace that met a bytecode which it cannot compile, and for one that grew too large.
local OBSTACLES = { [7] = "closure", [2] = "length", [3] = "length", [4] = "length", [30] = "length" }
---LuaJIT's letters for its own work.
local APART = { G = "collecting", J = "compiling" }

---@class LineMeasures
---@field chunk string
---@field line integer
---@field samples integer
---@field interpreted integer
---@field runs number
---@field obstacle? string

local sampler = {}
local found = { samples = 0, collecting = 0, compiling = 0, flushes = 0, lines = {} }

---@param chunk string
---@param line integer
---@return LineMeasures
local function measures_of(chunk, line)
  local key = chunk .. ":" .. line
  found.lines[key] = found.lines[key] or { chunk = chunk, line = line, samples = 0, interpreted = 0, runs = 0 }
  return found.lines[key]
end

---Those of the innermost line of a script. What it has asked of the engine counts as its own.
---@param thread thread
---@return LineMeasures?
local function running_line(thread)
  for level = 0, DEEPEST_FRAME do
    local info = debug.getinfo(thread, level, "Slf")
    if not info then return nil end
    if info.what ~= "C" and getfenv(info.func) ~= _G then
      return measures_of(string.sub(info.source, 2), info.currentline)
    end
  end
end

---@param thread thread
---@param count integer
---@param state string
local function on_sample(thread, count, state)
  found.samples = found.samples + count
  -- These fall on whatever line happens to be running.
  if APART[state] then
    found[APART[state]] = found[APART[state]] + count
    return
  end
  -- Time outside Lua is reported when it is next entered, before any script runs.
  local line = running_line(thread)
  if not line then return end
  line.samples = line.samples + count
  line.interpreted = line.interpreted + (state == "I" and count or 0)
end

---@param event string
---@param _ integer
---@param func function
---@param position integer
---@param reason any
local function on_trace(event, _, func, position, reason)
  if event == "flush" then
    found.flushes = found.flushes + 1
  elseif event == "abort" and OBSTACLES[reason] and getfenv(func) ~= _G then
    local info = util.funcinfo(func, position)
    measures_of(string.sub(info.source, 2), info.currentline).obstacle = OBSTACLES[reason]
  end
end

function sampler.start()
  for _, counts in pairs(loader.counts) do
    require("ffi").fill(counts.runs, 8 * (counts.lines + 1))
  end
  compiler.listener = on_trace
end

function sampler.begin_sampling()
  profiler.start("li1", on_sample)
  -- That threw the compiled code away, which is no fault of a script's.
  found.flushes = 0
end

---@return table
function sampler.stop()
  compiler.listener = nil
  profiler.stop()
  for chunk, counts in pairs(loader.counts) do
    for line = 1, counts.lines do
      if counts.runs[line] > 0 then measures_of(chunk, line).runs = counts.runs[line] end
    end
  end
  return found
end

return sampler
