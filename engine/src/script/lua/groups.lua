-- Groups of agents or cells. The engine does their loops.
--
-- A sieve is a group with a Lua function among its filters. It is sifted into a plain group each
-- time that it is asked a question.
local fault = require("fault")
local ffi = require("ffi")
local guards = require("guards")
local handles = require("handles")
local model = require("model")
local native = require("native")
local values = require("values")

local C, ctx, ok, address = native.C, native.ctx, native.ok, native.address
local group_type, sieve_type, vec_type = native.group_type, native.sieve_type, native.vec_type
local cast, istype, type, huge = ffi.cast, ffi.istype, type, math.huge
local member, columns, comparison_of = handles.member, model.columns, model.comparison

local not_negative, number = fault.not_negative, fault.number

local groups, methods = {}, {}

---Each sieve's function, and what to pass it besides the member, by the sieve's number.
---@type table<number, fun(member: any, extra: any): any>, table<number, any>
local tests, extras = {}, {}

---@param name string
---@param radius any
---@return number
function groups.radius(name, radius) return radius == nil and huge or not_negative(name, radius, "a radius") end

---@param place any
---@param radius any
---@return any
function groups.cells_near(place, radius)
  local x, y, z = handles.place("cells", place)
  return cast(group_type, ok(C.cells_near(ctx, x, y, z, radius == nil and -1 or groups.radius("cells", radius))))
end

---@param sieve any
---@return any
local function sift(sieve)
  local test, extra, cursor = tests[address(sieve)], extras[address(sieve)], ok(C.open(ctx, sieve))
  local first = ok(C.first_pick(ctx))
  local position, code = first, ok(C.advance(ctx, cursor))
  while code ~= -1 do
    if test(member(code), extra) then
      ok(C.pick(ctx, position, code))
      position = position + 1
    end
    code = ok(C.advance(ctx, cursor))
  end
  return cast(group_type, ok(C.picked(ctx, sieve, first, position)))
end

---The plain group that a method was called on.
---@param name string
---@param group any
---@return any
local function plain(name, group)
  if istype(group_type, group) then return group end
  return istype(sieve_type, group) and sift(group) or fault.receiver(name, "group")
end

---The plain group that was passed to a function.
---@param name string
---@param group any
---@return any
function groups.argument(name, group)
  if istype(group_type, group) then return group end
  return istype(sieve_type, group) and sift(group) or fault.argument(name, "a group", group)
end

---@param name string
---@param group any
local function check(name, group)
  if not (istype(group_type, group) or istype(sieve_type, group)) then fault.receiver(name, "group") end
end

---The group that the engine has made from another, which is a sieve if that was.
---@param parent any
---@param answer number
---@return any
local function derived(parent, answer)
  if istype(group_type, parent) then return cast(group_type, ok(answer)) end
  tests[ok(answer)], extras[answer] = tests[address(parent)], extras[address(parent)]
  return cast(sieve_type, answer)
end

---@param name string
---@param group any
---@param field any
---@return number
local function column(name, group, field)
  if type(field) ~= "string" then fault.argument(name, "the name of a field or layer", field) end
  return columns[field] or ok(C.no_column(ctx, group, field, #field))
end

---@param group any
---@param test function
---@param extra any
---@return any
local function sieve_of(group, test, extra)
  local copy, earlier = ok(C.copy(ctx, group)), istype(sieve_type, group) and tests[address(group)]
  tests[copy], extras[copy] = earlier and groups.both(earlier, extras[address(group)], test) or test, extra
  return cast(sieve_type, copy)
end

---Kept apart, since a function that makes a closure is never compiled.
---@param first function
---@param first_extra any
---@param second function
---@return function
function groups.both(first, first_extra, second)
  return function(other, extra) return first(other, first_extra) and second(other, extra) end
end

function methods.where(group, field, operator, value)
  check("where", group)
  if type(field) == "function" then return sieve_of(group, field, operator) end
  local index, comparison = column("where", group, field), comparison_of(operator)
  if type(value) == "number" and value == value then
    return derived(group, C.where_number(ctx, group, index, comparison, value))
  elseif not values.push(value) then
    fault.argument("where", "a value to compare with", value)
  end
  return derived(group, C.where_value(ctx, group, index, comparison))
end

function methods.empty(group)
  check("empty", group)
  return derived(group, C.empty(ctx, group))
end

function methods.including_self(group)
  check("including_self", group)
  return derived(group, C.including_self(ctx, group))
end

function methods.shuffled(group) return cast(group_type, ok(C.shuffled(ctx, plain("shuffled", group)))) end

function methods.first_steps(group) return cast(group_type, ok(C.first_steps(ctx, plain("first_steps", group)))) end

function methods.count(group) return ok(C.count(ctx, plain("count", group))) end

---@param cursor any
---@return any
local function advance(cursor) return member(ok(C.advance(ctx, number("each", cursor)))) end

function methods.each(group) return advance, ok(C.open(ctx, plain("each", group))) end

function methods.list(group)
  local list = {}
  for other in advance, ok(C.open(ctx, plain("list", group))) do
    list[#list + 1] = other
  end
  guards.burn(#list)
  return list
end

function methods.random(group) return member(ok(C.random(ctx, plain("random", group)))) end

---Tests the members from the nearest outward, and stops at the first that passes.
---@param sieve any
---@return any
local function nearest_passing(sieve)
  local test, extra, radius = tests[address(sieve)], extras[address(sieve)], -1
  repeat
    local cursor = ok(C.open_ring(ctx, sieve, radius))
    radius = ctx.x
    for other in advance, cursor do
      if test(other, extra) then return other end
    end
  until radius < 0
end

function methods.nearest(group)
  if istype(sieve_type, group) then return (nearest_passing(group)) end
  return member(ok(C.nearest(ctx, plain("nearest", group))))
end

---@param name string
---@param greatest 0|1
---@param group any
---@param field any
---@return any
local function best(name, greatest, group, field)
  group = plain(name, group)
  return member(ok(C.best(ctx, group, column(name, group, field), greatest)))
end

function methods.min_by(group, field) return best("min_by", 0, group, field) end

function methods.max_by(group, field) return best("max_by", 1, group, field) end

---@param name string
---@param greatest 0|1
---@param group any
---@param field any
---@return number?
local function extreme(name, greatest, group, field)
  group = plain(name, group)
  return ok(C.extreme(ctx, group, column(name, group, field), greatest)) ~= 0 and ctx.x or nil
end

function methods.min(group, field) return extreme("min", 0, group, field) end

function methods.max(group, field) return extreme("max", 1, group, field) end

function methods.quantile(group, field, share)
  group = plain("quantile", group)
  if fault.number("quantile", share) < 0 or share > 1 then fault.argument("quantile", "a share from 0 to 1", share) end
  return ok(C.quantile(ctx, group, column("quantile", group, field), share)) ~= 0 and ctx.x or nil
end

function methods.sum(group, field)
  group = plain("sum", group)
  ok(C.total(ctx, group, column("sum", group, field)))
  return ctx.w == 0 and ctx.x or vec_type(ctx.x, ctx.y, ctx.z)
end

function methods.mean(group, field)
  group = plain("mean", group)
  local count = ok(C.total(ctx, group, column("mean", group, field)))
  if count == 0 then return nil end
  return ctx.w == 0 and ctx.x / count or vec_type(ctx.x / count, ctx.y / count, ctx.z / count)
end

function methods.mean_offset(group)
  ok(C.mean_offset(ctx, plain("mean_offset", group)))
  return vec_type(ctx.x, ctx.y, ctx.z)
end

local method_names = fault.names(methods)
setmetatable(methods, {
  __index = function(_, name) fault.unknown("a group has no method", name, method_names) end,
})

local metatable = {
  __index = methods,
  __len = methods.count,
  __newindex = function()
    fault.raise(
      "a group has no fields to set",
      { note = "set them on each member: for other in group:each() do ... end" }
    )
  end,
  __call = function()
    fault.raise("a group cannot be looped over as it is", { note = "write: for other in group:each() do ... end" })
  end,
}
ffi.metatype("struct group", metatable)
ffi.metatype("struct sieve", metatable)

return groups
