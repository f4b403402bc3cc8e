-- Warning of what runs, but was probably not meant. It never changes the run.
local engine = require("engine")
local errors = require("errors")
local native = require("native")

local ctx = native.ctx

-- Finding the line is slow, and a slip may be made millions of times. So it is found for the first
-- times that each warning arises, for the first in each task, and now and then after those.
local AT_FIRST, IN_EACH_TASK, GAP = 2000, 32, 997
local DEEPEST_FRAME = 30

local warnings = {
  ---Reports that the engine has not yet taken.
  ---@type table[]
  pending = {},
}

---By message, how many more times its line is to be found.
---@type table<string, integer>
local lookups = {}
local reported = {}

---The scripts' lines on the stack, the innermost first.
---@return { chunk: string, line: integer }[]
local function script_frames()
  local frames = {}
  for level = 1, DEEPEST_FRAME do
    local info = debug.getinfo(level, "Slf")
    if not info then break end
    if info.what ~= "C" and getfenv(info.func) ~= _G then
      frames[#frames + 1] = { chunk = string.sub(info.source, 2), line = info.currentline }
    end
  end
  return frames
end

---@param message string
---@param note string
---@param value any
local function report(message, note, value)
  -- Which value a simultaneous step meets first depends on the threads.
  local hint = value ~= nil and ctx.shared.mode ~= engine.SIMULTANEOUS and "this gives " .. errors.describe(value)
    or nil
  if engine.strict then errors.raise(message, { note = note, hint = hint, is_warning = true }) end

  local frames = script_frames()
  local place = frames[1] and message .. frames[1].chunk .. frames[1].line or message
  if not reported[place] then
    reported[place] = true
    table.insert(warnings.pending, { message = message, note = note, hint = hint, frames = frames })
  end
end

---@param message string The same each time for one place.
---@param note string What to do.
---@param value? any What is at fault.
function warnings.warn(message, note, value)
  local left = lookups[message] or AT_FIRST
  lookups[message] = left == -GAP and 1 or left - 1
  if left > 0 or engine.strict then report(message, note, value) end
end

function warnings.begin_task()
  for message, left in next, lookups do
    lookups[message] = math.max(left, IN_EACH_TASK)
  end
end

---prelude.rs has every function of the API call this when it is given too much.
---@param name string
function warnings.extra_argument(name)
  warnings.warn("`" .. name .. "` is given more arguments than it takes", "the surplus is ignored: see the reference")
end

---@param name string The function that cuts a fraction off.
---@param value any
function warnings.unless_whole(name, value)
  if type(value) == "number" and math.floor(value) ~= value then
    warnings.warn("`" .. name .. "` is given a fraction for a whole number", "use math.round or math.floor", value)
  end
end

---@param name string The function that took the answer of a script's test.
---@param answer any
function warnings.unless_truth(name, answer)
  if type(answer) == "number" then
    local note = "to Lua every number is true, even 0: return a comparison, such as a < b"
    warnings.warn("the function given to `" .. name .. "` returns a number, not true or false", note)
  end
end

return warnings
