-- `vec`: an immutable vector. A flat one has z = 0.
local errors = require("errors")
local ffi = require("ffi")
local hints = require("hints")
local maths = require("maths")
local native = require("native")
local warnings = require("warnings")

local istype, type, sqrt = ffi.istype, type, math.sqrt
local new, is_compiled = native.vec_type, require("engine").jit
local not_negative, number, atan2, cosine, sine = errors.not_negative, errors.number, maths.atan2, maths.cos, maths.sin

---@param name string
---@param value any
local function check(name, value)
  if not istype(new, value) then errors.argument(name, "a vec", value) end
end

---@param name string
---@param value any
local function receiver(name, value)
  if not istype(new, value) then errors.receiver(name, "v") end
end

local methods = {}

function methods.length(v)
  receiver("length", v)
  return (sqrt(v.x * v.x + v.y * v.y + v.z * v.z))
end
local length = methods.length

function methods.unit(v)
  receiver("unit", v)
  local size = length(v)
  if size == 0 then return v end
  return (new(v.x / size, v.y / size, v.z / size))
end

function methods.limit(v, most)
  receiver("limit", v)
  local size = length(v)
  if size <= not_negative("limit", most, "a length") then return v end
  return v * (most / size)
end

function methods.dot(v, w)
  receiver("dot", v)
  check("dot", w)
  return v.x * w.x + v.y * w.y + v.z * w.z
end

function methods.cross(v, w)
  receiver("cross", v)
  check("cross", w)
  return (new(v.y * w.z - v.z * w.y, v.z * w.x - v.x * w.z, v.x * w.y - v.y * w.x))
end

function methods.angle(v)
  receiver("angle", v)
  return (atan2(v.y, v.x))
end

function methods.rotate(v, angle)
  receiver("rotate", v)
  local sin, cos = sine(number("rotate", angle)), cosine(angle)
  return (new(v.x * cos - v.y * sin, v.x * sin + v.y * cos, v.z))
end

---@param operator string
---@param a any
---@param b any
local function mismatch(operator, a, b)
  errors.raise("`" .. operator .. "` cannot combine " .. errors.describe(a) .. " and " .. errors.describe(b), {
    note = "vecs add to vecs, and are multiplied or divided by numbers",
  })
end

local part_names = { "x", "y", "z", unpack(errors.names(methods)) }
setmetatable(methods, {
  __index = function(_, name) errors.unknown("a vec has no", name, part_names, nil, hints.vec) end,
})

ffi.metatype(new, {
  __index = methods,
  __add = function(a, b)
    if not (istype(new, a) and istype(new, b)) then mismatch("+", a, b) end
    return (new(a.x + b.x, a.y + b.y, a.z + b.z))
  end,
  __sub = function(a, b)
    if not (istype(new, a) and istype(new, b)) then mismatch("-", a, b) end
    return (new(a.x - b.x, a.y - b.y, a.z - b.z))
  end,
  __mul = function(a, b)
    if type(a) == "number" then
      return (new(a * b.x, a * b.y, a * b.z))
    elseif type(b) ~= "number" then
      mismatch("*", a, b)
    end
    return (new(a.x * b, a.y * b, a.z * b))
  end,
  __div = function(a, b)
    if type(b) ~= "number" then mismatch("/", a, b) end
    return (new(a.x / b, a.y / b, a.z / b))
  end,
  __unm = function(a) return (new(0 - a.x, 0 - a.y, 0 - a.z)) end,
  __eq = function(a, b) return istype(new, a) and istype(new, b) and a.x == b.x and a.y == b.y and a.z == b.z end,
  __concat = function(a, b) return require("text").join(a, b) end,
})

---@param x number
---@param y number
---@param z? number
---@param extra? any
---@return any
local function construct(x, y, z, extra)
  if extra ~= nil then warnings.extra_argument("vec") end
  if type(x) ~= "number" then
    errors.argument("vec", "two or three numbers", x)
  elseif type(y) ~= "number" then
    errors.argument("vec", "two or three numbers", y)
  elseif z == nil then
    return (new(x, y, 0))
  elseif type(z) ~= "number" then
    errors.argument("vec", "two or three numbers", z)
  end
  return (new(x, y, z))
end

---What a local keeps of a value: see rewrite/vecs.rs. `--no-jit` keeps a vec whole.
---@param value any
---@return any whole, number? x, number? y, number? z
local function parted(value)
  if is_compiled and istype(new, value) then return nil, value.x, value.y, value.z end
  return value
end

return { construct = construct, methods = methods, parted = parted }
