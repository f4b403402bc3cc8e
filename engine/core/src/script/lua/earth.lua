-- Between the world's places and the earth's.

local errors = require("errors")
local handles = require("handles")
local native = require("native")

local C, ctx, ok = native.C, native.ctx, native.ok

local MAP, DEGREES = 0, 1

local world = {}

---@param caller string
---@param place any
---@param system integer
---@return number, number
local function point_of(caller, place, system)
  local x, y, z = handles.place(caller, place)
  ok(C.to_map(ctx, x, y, z, system))
  return ctx.shared.x, ctx.shared.y
end

---@param caller string
---@param x any
---@param y any
---@param system integer
---@return ffi.cdata*?
local function place_at(caller, x, y, system)
  local is_inside = ok(C.from_map(ctx, errors.number(caller, x), errors.number(caller, y), system)) == 1
  return is_inside and native.vec_type(ctx.shared.x, ctx.shared.y, 0) or nil
end

function world.to_map(place)
  local x, y = point_of("to_map", place, MAP)
  return x, y
end

function world.to_lonlat(place)
  local longitude, latitude = point_of("to_lonlat", place, DEGREES)
  return longitude, latitude
end

function world.from_map(x, y) return (place_at("from_map", x, y, MAP)) end

function world.from_lonlat(longitude, latitude) return (place_at("from_lonlat", longitude, latitude, DEGREES)) end

function world.metres_between(from, to)
  local x, y = handles.place("metres_between", from)
  local to_x, to_y = handles.place("metres_between", to)
  return (ok(C.metres_between(ctx, x, y, to_x, to_y)))
end

function world.metres_per_unit() return (ok(C.metres_per_unit(ctx))) end

return { world = world }
