-- `world.date`, which is made once a tick.
local errors = require("errors")
local ffi = require("ffi")
local guards = require("guards")
local native = require("native")
local text = require("text")

local C, ctx, ok = native.C, native.ctx, native.ok

local PARTS = { "year", "month", "day", "day_of_year", "weekday", "hour", "minute" }

local Date = {
  __metatable = false,
  __concat = text.join,
  __index = function(_, key) errors.unknown("a date has no", key, PARTS) end,
  __tostring = function()
    ok(C.date_text(ctx))
    return (ffi.string(ctx.shared.text, ctx.shared.text_length))
  end,
}

local last = { tick = -1 }

local function renew()
  local date = {}
  for number, name in ipairs(PARTS) do
    date[name] = ok(C.date_part(ctx, number))
  end
  guards.frozen[date] = "the date follows the scenario's `calendar`"
  last.tick, last.date = ctx.shared.tick, setmetatable(date, Date)
end

---@return table
return function()
  if last.tick ~= ctx.shared.tick then renew() end
  return last.date
end
