-- An agent's methods for moving, for turning, and for measuring the way to a place.
local errors = require("errors")
local ffi = require("ffi")
local handles = require("handles")
local model = require("model")
local native = require("native")
local stepping = require("stepping")
local wandering = require("wandering")
local warnings = require("warnings")

local C, ctx, ok, vec_type = native.C, native.ctx, native.ok, native.vec_type
local actor, asker, place, istype = handles.actor, handles.asker, handles.place, ffi.istype

local agent_type, readable, abs, min, sqrt = native.agent_type, handles.readable, math.abs, math.min, math.sqrt
local board, grid_steps, find, huge = model.board, native.grid_steps, handles.find, math.huge
local arshift, bor, rshift, tobit = bit.arshift, bit.bor, bit.rshift, bit.tobit
local is_compiled, max = require("engine").jit, math.max
local floor, not_negative, number = math.floor, errors.not_negative, errors.number
local tidy, try_to_step, try_to_wander = native.tidy, stepping.try, wandering.try

local methods = {}

function methods.move(me, offset)
  local row = actor(me, "move")
  if not istype(vec_type, offset) then errors.argument("move", "a vec", offset) end
  if row == nil then return false end
  local has_moved = try_to_step(me, row, offset)
  if has_moved ~= nil then return has_moved end
  return ok(C.move_by(ctx, row, offset.x, offset.y, offset.z)) ~= 0
end

function methods.move_to(me, target)
  local row = actor(me, "move_to")
  local x, y, z = place("move_to", target)
  return row ~= nil and ok(C.move_to(ctx, row, x, y, z)) ~= 0
end

function methods.swap(me, other)
  local row = actor(me, "swap")
  if not istype(agent_type, other) then errors.argument("swap", "an agent", other) end
  local other_row = actor(other, "swap")
  return row ~= nil and other_row ~= nil and ok(C.swap_places(ctx, row, other_row)) ~= 0
end

---@param name string
---@param length number
local function warn_of_part_steps(name, length)
  if board.columns and floor(length) ~= length then
    local note = "the fraction is dropped; to move now and then, test me:chance(fraction)"
    warnings.warn("on a board, `" .. name .. "` takes a whole number of steps", note, length)
  end
end

---@param name string
---@param sign 1|-1
---@param me any
---@param target any
---@param length any
---@return boolean
local function move_along(name, sign, me, target, length)
  local row = actor(me, name)
  local x, y, z = place(name, target)
  length = length == nil and 1 or not_negative(name, length, "a distance")
  warn_of_part_steps(name, length)
  return row ~= nil and ok(C.move_along(ctx, row, x, y, z, sign, length)) ~= 0
end

function methods.move_towards(me, target, length) return (move_along("move_towards", 1, me, target, length)) end

function methods.move_away(me, target, length) return (move_along("move_away", -1, me, target, length)) end

function methods.wander(me)
  local row = actor(me, "wander")
  return row ~= nil and (try_to_wander(me, row) or tidy(C.wander(ctx, row)) ~= 0)
end

function methods.steer(me, force)
  local row = actor(me, "steer")
  if not istype(vec_type, force) then errors.argument("steer", "a force, as a vec", force) end
  return row ~= nil and ok(C.steer(ctx, row, force.x, force.y, force.z)) ~= 0
end

---@param name string
---@param angle any
---@return number
local function radians(name, angle)
  local is_angle = type(angle) == "number" and abs(angle) < huge
  if not is_angle then errors.argument(name, "an angle in radians", angle) end
  if abs(angle) >= 10 and angle % 5 == 0 then
    warnings.warn("`" .. name .. "` takes an angle in radians", "for degrees, write math.rad(angle)", angle)
  end
  return angle
end

function methods.turn(me, angle)
  local row = actor(me, "turn")
  radians("turn", angle)
  if row then ok(C.turn_by(ctx, row, angle)) end
end

function methods.face(me, target)
  local row = actor(me, "face")
  if type(target) == "number" then
    radians("face", target)
    if row then ok(C.face_angle(ctx, row, target)) end
  else
    local x, y, z = place("face", target)
    if row then ok(C.face_place(ctx, row, x, y, z)) end
  end
end

function methods.forward(me, length)
  local row = actor(me, "forward")
  length = length == nil and 1 or number("forward", length)
  warn_of_part_steps("forward", length)
  return row ~= nil and ok(C.forward(ctx, row, length)) ~= 0
end

---`shortest` in geometry.rs, for one axis.
---@param apart number
---@param period number
---@return number
local function shortest(apart, period)
  if 2 * abs(apart) <= period then return apart end
  return apart > 0 and apart - period or apart + period
end

function methods.offset(me, target)
  local row = asker(me, "offset")
  if not (board.is_continuous and istype(agent_type, target)) then
    ok(C.distance_to(ctx, row, place("offset", target)))
    return (vec_type(ctx.shared.x, ctx.shared.y, ctx.shared.z))
  end
  -- With no call, the vecs that a loop over neighbours has in hand need not be allocated.
  local from, to = readable(me, "offset"), readable(target, "offset")
  local x, y = shortest(to.x - from.x, board.period_x), shortest(to.y - from.y, board.period_y)
  return (vec_type(x, y, shortest(to.z - from.z, board.period_z)))
end

---@param whole integer
---@return integer
local function sign_of(whole) return (bor(arshift(whole, 31), rshift(tobit(0 - whole), 31))) end

---The way along one axis of a grid, with no branch.
---@param apart number
---@param period number
---@return number sign, number length
local function shorter_way(apart, period)
  if period == huge then return sign_of(apart), abs(apart) end
  return sign_of(apart) * sign_of(2 * period + 1 - 4 * abs(apart)), min(abs(apart), period - abs(apart))
end

---What `direction_to` gives between two cells of a grid.
---@param from any A row.
---@param x number
---@param y number
---@return any
local function step_towards(from, x, y)
  local across, columns = shorter_way(tobit(x - tobit(from.x)), board.period_x)
  local down, rows = shorter_way(tobit(y - tobit(from.y)), board.period_y)
  if board.has_diagonals then return grid_steps[tobit(down + down + down + across + 5)] end
  return grid_steps[columns >= rows and across + 5 or 3 * down + 5]
end

---What `distance_to` gives between two cells of a grid.
---@param from any A row.
---@param x number
---@param y number
---@return number
local function steps_to(from, x, y)
  local _, across = shorter_way(tobit(x - tobit(from.x)), board.period_x)
  local _, down = shorter_way(tobit(y - tobit(from.y)), board.period_y)
  return board.has_diagonals and max(across, down) or across + down
end

function methods.direction(me, target)
  local row, x, y, z = asker(me, "direction"), place("direction", target)
  if board.is_grid and not istype(vec_type, target) then return (step_towards(find(me), x, y)) end
  ok(C.direction_to(ctx, row, x, y, z))
  return (vec_type(ctx.shared.x, ctx.shared.y, ctx.shared.z))
end

function methods.distance(me, target)
  local row = asker(me, "distance")
  if is_compiled and board.is_grid and not istype(vec_type, target) then
    return (steps_to(find(me), place("distance", target)))
  end
  if not (board.is_continuous and istype(agent_type, target)) then
    return (ok(C.distance_to(ctx, row, place("distance", target))))
  end
  -- A filter asks this of every neighbour. It gives the bits of `Geometry::way`, with no call and no branch.
  local from, to = readable(me, "distance"), readable(target, "distance")
  local x, y, z = abs(to.x - from.x), abs(to.y - from.y), abs(to.z - from.z)
  x, y, z = min(x, board.period_x - x), min(y, board.period_y - y), min(z, board.period_z - z)
  return (sqrt(x * x + y * y + z * z))
end

return { methods = methods, warn_of_part_steps = warn_of_part_steps }
