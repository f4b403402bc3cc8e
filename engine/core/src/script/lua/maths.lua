-- The `math` that scripts see: the same bits on every system, and chance from the run's seed.
local engine = require("engine")
local errors = require("errors")
local native = require("native")

local C, ctx, ok = native.C, native.ctx, native.ok
local floor, type = math.floor, type

-- These are exact, so every system agrees on them already.
local maths = {}
for _, name in ipairs({ "abs", "ceil", "deg", "floor", "fmod", "huge", "max", "min", "modf", "pi", "rad", "sqrt" }) do
  maths[name] = math[name]
end

---Lets NaN through, as maths should.
---@param name string
---@param value any
---@return number
local function number(name, value)
  if type(value) ~= "number" then errors.argument(name, "a number", value) end
  return value
end

for position, name in ipairs(engine.unary) do
  local index = position - 1
  maths[name] = function(x) return (C.unary(ctx, index, number(name, x))) end
end
local atan, log, log2 = maths.atan, maths.log, maths.log2
maths.log2 = nil

maths.pow = require("guards").pow

function maths.atan2(y, x) return (C.atan2(ctx, number("atan2", y), number("atan2", x))) end

function maths.atan(y, x) return x == nil and atan(y) or maths.atan2(y, x) end

function maths.log(x, base)
  if base == nil then return (log(x)) end
  return base == 2 and log2(x) or base == 10 and maths.log10(x) or log(x) / log(base)
end

function maths.round(x)
  local size = math.abs(number("round", x))
  local whole = floor(size)
  whole = size - whole >= 0.5 and whole + 1 or whole
  return x < 0 and 0 - whole or whole
end

function maths.clamp(x, low, high)
  return (math.min(math.max(number("clamp", x), number("clamp", low)), number("clamp", high)))
end

function maths.random(low, high)
  if low == nil then
    return (ok(C.random_unit(ctx)))
  elseif high == nil then
    low, high = 1, low
  end
  low, high = floor(errors.number("random", low)), floor(errors.number("random", high))
  local count = high - low + 1
  if not (count >= 1 and count <= 2 ^ 53) then
    errors.raise("`random` cannot pick a whole number from " .. low .. " to " .. high)
  end
  return low + ok(C.random_below(ctx, count))
end

function maths.randomseed()
  errors.raise("`randomseed` is not needed: all chance comes from the run's seed", {
    note = "set `seed` in the scenario, or pass --seed",
  })
end

return maths
