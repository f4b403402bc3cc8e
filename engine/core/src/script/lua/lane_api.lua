-- The part of the API that a translated rule may use: cells, their neighbours, maths and draws.
local engine = require("engine")
local ffi = require("ffi")
local lanes = require("lanes")
local maths = require("maths")
local model = require("model")
local native = require("native")
local vec = require("vec").construct
local world = require("world").global

local C, ctx, ok = native.C, native.ctx, native.ok
local both, choose, compute, operate, truth = lanes.both, lanes.choose, lanes.compute, lanes.operate, lanes.truth

---@class LaneCell
---@field neighbor integer 0 for the cell that the rule is run for.
local Cell = {}

---@class LaneGroup
---@field members { cell: LaneCell, mask: Mask }[] The cell itself is in the middle.
---@field has_self boolean
---@field is_opened? boolean Whether `each` has been called on it.
---@field is_tested? boolean Whether a function has picked its members.
local Group = {}

---The place of a cell that lies so far from the one that the rule is run for.
---@class LanePlace
---@field across number
---@field down number
local Place = {}

local api = {
  ---By layer, from 1, whether any cell has no data.
  ---@type boolean[]
  has_gaps = {},
  ---By the function that a script would call.
  ---@type table<function, fun(count: integer, ...: any): any>
  functions = {},
}

---@param neighbor integer
---@return LaneCell
function api.cell(neighbor) return setmetatable({ neighbor = neighbor }, Cell) end

---@param cell LaneCell
---@param name any
---@return Varying
local function layer_of(cell, name)
  local layer = type(name) == "string" and model.layers[name] or lanes.refuse("a name that is no layer")
  local value = lanes.of_number(ok(C.kernel_layer(ctx, layer, cell.neighbor)))
  if not api.has_gaps[layer + 1] then return value end
  return lanes.of_number(value.number, truth(operate("==", value, value)))
end

local PLACE_PARTS = { x = 0, y = 1, id = 2 }

---`holder[key]`, if the holder is one of ours.
---@param holder any
---@param key any
---@return Varying|LanePlace?
function api.index(holder, key)
  local class = debug.getmetatable(holder)
  if class == Group then lanes.refuse("a group's method used as a value") end
  if class == Place then lanes.refuse("a part of a place") end
  if lanes.varies(holder) and holder.cell then
    lanes.fail(holder.is_nil)
    return (layer_of(holder.cell, key))
  end
  if class ~= Cell then return nil end
  if type(key) == "string" and model.layers[key] then return layer_of(holder, key) end
  if key == "pos" and holder.neighbor == 0 then return setmetatable({ across = 0, down = 0 }, Place) end
  local part = holder.neighbor == 0 and PLACE_PARTS[key] or lanes.refuse("this part of a cell")
  local value = lanes.of_number(ok(C.kernel_place(ctx, part)))
  if key ~= "id" then
    value.axis, value.shift = part, 0
  end
  return value
end

---`place + vec` or `place - vec`, if it is one of those.
---@param operator string
---@param place any
---@param step any
---@return LanePlace?
function api.shifted(operator, place, step)
  local sign = operator == "+" and 1 or operator == "-" and -1
  if not (sign and debug.getmetatable(place) == Place and ffi.istype(native.vec_type, step)) then return nil end
  if step.x % 1 ~= 0 or step.y % 1 ~= 0 or step.z ~= 0 then lanes.refuse("a step that is not of whole cells") end
  return setmetatable({ across = place.across + sign * step.x, down = place.down + sign * step.y }, Place)
end

---@param neighbor integer
---@return Mask
local function existence(neighbor)
  return math.max(model.board.period_x, model.board.period_y) < math.huge or ok(C.kernel_exists(ctx, neighbor))
end

---@param radius any
---@return LaneGroup
local function cells_around(radius)
  if radius ~= nil and not (type(radius) == "number" and radius >= 0) then lanes.refuse("a radius that varies") end
  local count, members = ok(C.kernel_neighbors(ctx, radius or -1)), {}
  local first = ctx.shared.x
  if count == 0 then lanes.refuse("a radius this wide, or in this space") end
  for neighbor = first, first + count - 1 do
    table.insert(members, { cell = api.cell(neighbor), mask = existence(neighbor) })
  end
  return setmetatable({ members = members, has_self = false }, Group)
end

---@param group LaneGroup
---@return { cell: LaneCell, mask: Mask }[]
local function members_of(group)
  local members = table.move(group.members, 1, #group.members, 1, {})
  if not group.has_self then table.remove(members, (#members + 1) / 2) end
  return members
end

---@param value any
---@return { cell: LaneCell, mask: Mask }[]? # Unless it is not what `group:each()` gives.
function api.loop_members(value)
  return debug.getmetatable(value) == Group and value.is_opened and members_of(value) or nil
end

---Folds a layer's values over the members that have data.
---@param group LaneGroup
---@param name any
---@param first number
---@param combine fun(sofar: any, value: Varying): any
---@return any result, any count, Mask has_any
local function fold(group, name, first, combine)
  ---@type any, any, Mask
  local result, count, has_any = first, 0, false
  for _, member in ipairs(members_of(group)) do
    local value = layer_of(member.cell, name)
    local counts = both(member.mask, value.is_number)
    result = choose(counts, combine(result, lanes.of_number(value.number)), result)
    count, has_any = operate("+", count, choose(counts, 1, 0)), lanes.either(has_any, counts)
  end
  return result, count, has_any
end

---@param sofar any
---@param value Varying
---@return any
local function add(sofar, value) return operate("+", sofar, value) end

---@type table<string, fun(group: LaneGroup, call: function, ...: any): any>
local methods = {}
local ARGUMENT_COUNTS = { count = 0, each = 0, including_self = 0, sum = 1, mean = 1, min = 1, max = 1 }

methods.each = function(group)
  return setmetatable({ members = group.members, has_self = group.has_self, is_opened = true }, Group)
end

methods.including_self = function(group)
  if group.is_tested then lanes.refuse("`including_self` after a function") end
  return setmetatable({ members = group.members, has_self = true }, Group)
end

methods.count = function(group)
  local count = 0
  for _, member in ipairs(members_of(group)) do
    count = operate("+", count, choose(member.mask, 1, 0))
  end
  return count
end

methods.sum = function(group, _, name) return (fold(group, name, 0, add)) end

methods.mean = function(group, _, name)
  local sum, count, has_any = fold(group, name, 0, add)
  return choose(has_any, operate("/", sum, count), nil)
end

for name, first in pairs({ min = math.huge, max = -math.huge }) do
  methods[name] = function(group, _, layer)
    local result, _, has_any = fold(group, layer, first, function(sofar, value) return compute(name, value, sofar) end)
    return choose(has_any, result, nil)
  end
end

methods.where = function(group, call, test, operator, bound)
  local members, middle = {}, (#group.members + 1) / 2
  local is_layer = type(test) == "string"
  if is_layer then
    model.comparison(operator)
    bound = lanes.of_number(lanes.number_of(bound))
    lanes.fail(truth(operate("~=", bound, bound)))
  elseif bound ~= nil then
    lanes.refuse("an argument too many")
  end
  for position, member in ipairs(group.members) do
    ---@type Mask
    local passes = false
    if is_layer then
      local value = layer_of(member.cell, test)
      local compared = operate(operator == "!=" and "~=" or operator, lanes.of_number(value.number), bound)
      passes = both(value.is_number, truth(compared))
    elseif position ~= middle or group.has_self then
      passes = lanes.within(member.mask, function() return call(test, member.cell, operator) end) or false
    end
    members[position] = { cell = member.cell, mask = both(member.mask, passes) }
  end
  return setmetatable(
    { members = members, has_self = group.has_self, is_tested = group.is_tested or not is_layer },
    Group
  )
end

methods.any = function(group, call, test, operator, bound)
  ---@type Mask
  local has_any = false
  for _, member in ipairs(members_of(test == nil and group or methods.where(group, call, test, operator, bound))) do
    has_any = lanes.either(has_any, member.mask)
  end
  return lanes.of_mask(has_any)
end

methods.all = function(group, call, test, operator, bound)
  local passing = methods.where(group, call, test, operator, bound)
  return operate("==", methods.count(passing, call), methods.count(group, call))
end

---`holder:name(...)`
---@param holder any
---@param name string
---@param arguments table With their count as `n`.
---@param test fun(test: any, cell: LaneCell, extra: any): Mask Runs a filter's function.
---@return any
function api.call_method(holder, name, arguments, test)
  local class = debug.getmetatable(holder)
  if class == Cell and name == "cells" and holder.neighbor == 0 and arguments.n <= 1 then
    return cells_around(arguments[1])
  elseif class == Group and methods[name] and not holder.is_opened and arguments.n <= (ARGUMENT_COUNTS[name] or 3) then
    return methods[name](holder, test, unpack(arguments, 1, 3))
  end
  return lanes.refuse("`" .. name .. "`")
end

---@param count integer
---@param least integer
---@param most integer
local function expect(count, least, most)
  if count < least or count > most then lanes.refuse("a call with these arguments") end
end

for name in pairs(engine.kernel_unary) do
  local original = rawget(maths, name)
  if original then
    api.functions[original] = function(count, x)
      expect(count, 1, 1)
      return type(x) == "number" and original(x) or compute(name, x)
    end
  end
end

for _, name in ipairs({ "min", "max" }) do
  api.functions[maths[name]] = function(count, result, ...)
    expect(count, 2, math.huge)
    for index = 1, count - 1 do
      local other = select(index, ...)
      lanes.number_of(other)
      local are_constant = type(result) == "number" and type(other) == "number"
      result = are_constant and maths[name](result, other) or compute(name, result, other)
    end
    return result
  end
end

api.functions[maths.pow] = function(count, base, exponent)
  expect(count, 2, 2)
  return operate("^", base, exponent)
end

api.functions[maths.clamp] = function(count, x, low, high)
  expect(count, 3, 3)
  lanes.fail(truth(operate(">", low, high)))
  return compute("min", compute("max", x, low), high)
end

api.functions[maths.round] = function(count, x)
  expect(count, 1, 1)
  local size = compute("abs", x)
  local whole = compute("floor", size)
  whole = choose(truth(operate(">=", operate("-", size, whole), 0.5)), operate("+", whole, 1), whole)
  return choose(truth(operate("<", x, 0)), operate("-", 0, whole), whole)
end

api.functions[vec] = function(count, x, y)
  expect(count, 2, 2)
  if type(x) == "number" and type(y) == "number" then return vec(x, y) end
  if not (lanes.varies(x) and x.axis == 0 and lanes.varies(y) and y.axis == 1) then
    lanes.refuse("a vec that is not a fixed step from the cell")
  end
  return setmetatable({ across = x.shift, down = y.shift }, Place)
end

api.functions[world.cell] = function(count, place)
  expect(count, 1, 1)
  local neighbor = debug.getmetatable(place) == Place and ok(C.kernel_neighbor(ctx, place.across, place.down)) or -1
  if neighbor < 0 then lanes.refuse("a cell that is not a few fixed steps away on a board") end
  local exists = existence(neighbor)
  return exists == true and api.cell(neighbor) or lanes.of_cell(api.cell(neighbor), exists)
end

---How many draws have been added.
api.draws = 0

---@param count number As for `C.kernel_draw`.
---@return Varying
local function draw(count)
  api.draws = api.draws + 1
  return lanes.of_number(ok(C.kernel_draw(ctx, count, lanes.register(lanes.live))))
end

api.functions[maths.random] = function(count, low, high)
  expect(count, 0, 2)
  if count == 0 then return draw(0) end
  if count == 1 then
    low, high = 1, low
  end
  local are_whole = type(low) == "number" and type(high) == "number" and low % 1 == 0 and high % 1 == 0
  if not (are_whole and low <= high and high - low < 2 ^ 53) then lanes.refuse("a draw between bounds that vary") end
  return operate("+", low, draw(high - low + 1))
end

api.functions[world.random_normal] = function(count, mean, deviation)
  expect(count, 2, 2)
  lanes.fail(lanes.opposite(both(truth(operate("<=", 0, deviation)), truth(operate("==", mean, mean)))))
  return operate("+", mean, operate("*", deviation, draw(-1)))
end

return api
