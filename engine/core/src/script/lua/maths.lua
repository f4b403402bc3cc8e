-- The `math` that scripts see: the same bits on every system, and chance from the run's seed.
local engine = require("engine")
local errors = require("errors")
local model = require("model")
local native = require("native")
local warnings = require("warnings")

local C, ctx = native.C, native.ctx
local abs, ceil, floor, sqrt, type = math.abs, math.ceil, math.floor, math.sqrt, type
local proper_number = errors.number
local pow, random_below, random_unit = require("guards").pow, native.random_below, native.random_unit
local max, min, LOADING = math.max, math.min, native.LOADING

-- These are exact, so every system agrees on them already.
local maths = {}
for _, name in ipairs({ "fmod", "frexp", "huge", "ldexp", "max", "min", "modf", "pi" }) do
  maths[name] = math[name]
end

function maths.abs(x) return (abs(x)) end

function maths.ceil(x) return (ceil(x)) end

function maths.floor(x) return (floor(x)) end

function maths.sqrt(x) return (sqrt(x)) end

function maths.deg(x) return (math.deg(x)) end

function maths.rad(x) return (math.rad(x)) end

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
  maths[name] = function(x, extra)
    if extra ~= nil then warnings.extra_argument(name) end
    return (C.unary(ctx, index, number(name, x)))
  end
end
local atan, log, log2 = maths.atan, maths.log, maths.log2
maths.log2 = nil

function maths.pow(base, exponent) return (pow(base, exponent)) end

function maths.atan2(y, x) return (C.atan2(ctx, number("atan2", y), number("atan2", x))) end

function maths.atan(y, x) return x == nil and atan(y) or maths.atan2(y, x) end

function maths.log(x, base)
  if base == nil then return (log(x)) end
  return base == 2 and log2(x) or base == 10 and maths.log10(x) or log(x) / log(base)
end

---Halves go away from zero.
---@param x number
---@return number
local function nearest_whole(x)
  local size = abs(x)
  local whole = floor(size)
  whole = size - whole >= 0.5 and whole + 1 or whole
  return x < 0 and 0 - whole or whole
end

function maths.round(x, digits)
  number("round", x)
  if digits == nil then return (nearest_whole(x)) end
  if type(digits) ~= "number" or floor(digits) ~= digits then
    warnings.warn("`round` takes a whole number of digits", "without one it rounds to a whole number", digits)
    return (nearest_whole(x))
  end
  local scale = pow(10, min(abs(digits), 308))
  if digits < 0 then return nearest_whole(x / scale) * scale end
  -- From here on a number has no fraction to round.
  if abs(x * scale) >= 2 ^ 52 then return x end
  return nearest_whole(x * scale) / scale
end

function maths.clamp(x, low, high)
  if number("clamp", low) > number("clamp", high) then
    warnings.warn("`clamp` is given a low bound above its high one", "write math.clamp(x, low, high)")
  end
  return (min(max(number("clamp", x), low), high))
end

-- A module may seed a generator of its own as it loads, to make a constant such as a table of noise.
local MODULUS, MULTIPLIER = 2 ^ 31 - 1, 48271
---@type number?
local loading_state

---@return number
local function draw_while_loading()
  loading_state = loading_state * MULTIPLIER % MODULUS
  return (loading_state - 1) / (MODULUS - 1)
end

---@return number
local function fraction()
  if loading_state and ctx.shared.mode == LOADING then return (draw_while_loading()) end
  return (random_unit())
end

---@param count number
---@return number
local function whole_below(count)
  if loading_state and ctx.shared.mode == LOADING then return (floor(draw_while_loading() * count)) end
  return (random_below(count))
end

function maths.random(low, high)
  if low == nil then
    return (fraction())
  elseif high == nil then
    low, high = 1, low
  end
  local first, last = ceil(proper_number("random", low)), floor(proper_number("random", high))
  if first ~= low or last ~= high then
    local note = "to draw a fraction, write low + (high - low) * math.random()"
    warnings.warn("`random` draws whole numbers, but a bound here is a fraction", note, first ~= low and low or high)
    -- No whole number lies between them.
    if floor(low) == last and first > last then return low + (high - low) * fraction() end
  end
  local count = last - first + 1
  if not (count >= 1 and count <= 2 ^ 53) then
    errors.raise("`random` cannot pick a whole number from " .. low .. " to " .. high)
  end
  return first + whole_below(count)
end

function maths.randomseed(seed)
  local caller = string.sub(debug.getinfo(2, "S").source, 2)
  if ctx.shared.mode ~= LOADING or not model.modules[caller] then
    errors.raise("`randomseed` is not needed: all chance comes from the run's seed", {
      note = "set `seed` in the scenario, or pass --seed",
    })
  end
  loading_state = bit.tobit(errors.number("randomseed", seed)) % (MODULUS - 1) + 1
  -- Small seeds begin with small draws.
  for _ = 1, 3 do
    draw_while_loading()
  end
end

return maths
