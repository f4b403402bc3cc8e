-- Values that differ from cell to cell, while a rule is translated. Working on one adds to the kernel.
--
-- A mask is true, false or a register. A value that is the same in every cell is just that Lua value.
local engine = require("engine")
local guards = require("guards")
local native = require("native")

local C, ctx, ok = native.C, native.ctx, native.ok

---@alias Mask boolean|integer

---A number, a truth or nil, and which in each cell.
---@class Varying
---@field number? integer The register of its number, where it is one.
---@field is_number Mask
---@field is_true Mask
---@field is_nil Mask
---@field axis? 0|1 If the number is the cell's x or y, plus `shift`.
---@field shift? number
---@field cell? table If it is a cell, or nil beyond a wall.
local Varying = {}

local lanes = {
  ---The cells that reach the code in hand.
  ---@type Mask
  live = true,
  ---The cells where the rule would fail or warn.
  ---@type Mask
  fault = false,
}

---Gives up translating.
---@param obstacle string What the rule has that a kernel cannot.
---@return any # It never returns.
function lanes.refuse(obstacle) error({ obstacle = obstacle }) end

---@param mask Mask
---@return integer
function lanes.register(mask) return type(mask) == "number" and mask or ok(C.kernel_mask(ctx, mask and 1 or 0)) end

---@param name string
---@param a integer
---@param b? integer
---@return integer
local function apply(name, a, b)
  if b then return (ok(C.kernel_binary(ctx, engine.kernel_binary[name], a, b))) end
  return (ok(C.kernel_unary(ctx, engine.kernel_unary[name], a)))
end

---@param mask Mask
---@return Mask
local function opposite(mask)
  if type(mask) == "boolean" then return not mask end
  return apply("not", mask)
end

---@param a Mask
---@param b Mask
---@return Mask
local function both(a, b)
  if type(a) == "boolean" or a == b then return a and b end
  if type(b) == "boolean" then return b and a end
  return apply("and", a, b)
end

---@param a Mask
---@param b Mask
---@return Mask
local function either(a, b)
  if type(a) == "boolean" or a == b then return a or b end
  if type(b) == "boolean" then return b or a end
  return apply("or", a, b)
end
lanes.opposite, lanes.both, lanes.either = opposite, both, either

---@param mask Mask Where the code in hand goes wrong.
function lanes.fail(mask) lanes.fault = either(lanes.fault, both(lanes.live, mask)) end

---@param number integer
---@param is_present? Mask It is nil elsewhere.
---@return Varying
function lanes.of_number(number, is_present)
  if is_present == nil then is_present = true end
  return setmetatable(
    { number = number, is_number = is_present, is_true = is_present, is_nil = opposite(is_present) },
    Varying
  )
end

---@param cell table
---@param exists Mask
---@return Varying
function lanes.of_cell(cell, exists)
  return setmetatable({ cell = cell, is_number = false, is_true = exists, is_nil = opposite(exists) }, Varying)
end

---@param mask Mask
---@return Varying|boolean
function lanes.of_mask(mask)
  if type(mask) == "boolean" then return mask end
  return setmetatable({ is_number = false, is_true = mask, is_nil = false }, Varying)
end

---@param value any
---@return boolean
local function varies(value) return debug.getmetatable(value) == Varying end
lanes.varies = varies

---@param value any
---@return Varying
local function widened(value)
  if varies(value) and not value.cell then return value end
  if type(value) == "number" then return lanes.of_number(ok(C.kernel_constant(ctx, value))) end
  if value ~= nil and type(value) ~= "boolean" then lanes.refuse("a choice between things other than numbers") end
  return { is_number = false, is_true = value or false, is_nil = value == nil }
end

---@param value any
---@return Mask
function lanes.truth(value)
  if varies(value) then return value.is_true end
  return not not value
end

---The register of a value that has to be a number.
---@param value any
---@return integer
local function number_of(value)
  if type(value) ~= "number" and not (varies(value) and value.number) then lanes.refuse("work on what is no number") end
  value = widened(value)
  lanes.fail(opposite(value.is_number))
  return value.number --[[@as integer]]
end
lanes.number_of = number_of

---@param mask Mask
---@param within any
---@param outside any
---@return any
function lanes.choose(mask, within, outside)
  if mask == false then return outside end
  if mask == true or (type(within) ~= "number" and rawequal(within, outside)) then return within end
  local a, b = widened(within), widened(outside)
  ---@type table<string, any>
  local chosen = { number = a.number or b.number }
  if a.number and b.number then chosen.number = ok(C.kernel_select(ctx, mask, a.number, b.number)) end
  for _, part in ipairs({ "is_number", "is_true", "is_nil" }) do
    chosen[part] = a[part]
    if a[part] ~= b[part] then chosen[part] = either(both(mask, a[part]), both(opposite(mask), b[part])) end
  end
  return setmetatable(chosen, Varying)
end

---`a and b`, or `a or b`. Masks are joined directly where the two are truths, which takes fewer steps.
---@param operator "and"|"or"
---@param a any
---@param b any It is nil if no cell needed it.
---@return any
function lanes.settle(operator, a, b)
  if not varies(a) then
    if operator == "and" then return a and b end
    return a or b
  elseif varies(b) and not (a.number or b.number or a.is_nil or b.is_nil) then
    return lanes.of_mask((operator == "and" and both or either)(a.is_true, b.is_true))
  elseif operator == "and" then
    return lanes.choose(a.is_true, b, setmetatable({ is_number = false, is_true = false, is_nil = a.is_nil }, Varying))
  end
  local is_only_number = a.is_number == a.is_true
  local as_true = { number = a.number, is_number = is_only_number or a.is_number, is_true = true, is_nil = false }
  as_true.cell = a.cell
  return lanes.choose(a.is_true, setmetatable(as_true, Varying), b)
end

---@param name string One of the kernel's operations on numbers.
---@param a any
---@param b? any
---@return Varying
function lanes.compute(name, a, b)
  local result = apply(name, number_of(a), b ~= nil and number_of(b) or nil)
  return lanes.of_number(result)
end

---@type table<string, fun(a: number, b: number): any>
local ON_CONSTANTS = {
  ["+"] = function(a, b) return a + b end,
  ["-"] = function(a, b) return a - b end,
  ["*"] = function(a, b) return a * b end,
  ["/"] = function(a, b) return a / (b + 0) end,
  ["%"] = function(a, b) return a % b end,
  ["^"] = guards.pow,
  ["<"] = function(a, b) return a < b end,
  ["<="] = function(a, b) return a <= b end,
}

---@param a any
---@param b any
---@return Mask
local function equality(a, b)
  if b == nil and varies(a) then return a.is_nil end
  if b == nil then return rawequal(a, nil) end
  local kinds = {}
  for _, side in ipairs({ { a }, { b } }) do
    local kind = varies(side[1]) and "varying" or type(side[1])
    if kind == "table" or kind == "cdata" or kind == "function" then lanes.refuse("a comparison of objects") end
    kinds[kind] = true
  end
  if not kinds.varying then return a == b end
  if kinds.string then return false end
  a, b = widened(a), widened(b)
  local are_equal_numbers = a.number and b.number and apply("==", a.number, b.number) or false
  local are_others = both(opposite(a.is_number), opposite(b.is_number))
  for _, part in ipairs(are_others and { "is_true", "is_nil" } or {}) do
    are_others = both(are_others, either(both(a[part], b[part]), opposite(either(a[part], b[part]))))
  end
  return either(both(both(a.is_number, b.is_number), are_equal_numbers), are_others)
end

---Any of Lua's operators on two values but `and` and `or`.
---@param operator string
---@param a any
---@param b any
---@return any
function lanes.operate(operator, a, b)
  if operator == "==" or operator == "~=" then
    local are_equal = equality(a, b)
    return lanes.of_mask(operator == "==" and are_equal or operator == "~=" and opposite(are_equal))
  elseif operator == ">" or operator == ">=" then
    return lanes.operate(operator == ">" and "<" or "<=", b, a)
  elseif not ON_CONSTANTS[operator] or a == nil or b == nil then
    return lanes.refuse("work on what is no number")
  elseif type(a) == "number" and type(b) == "number" then
    return ON_CONSTANTS[operator](a, b)
  elseif operator == "<" or operator == "<=" then
    return lanes.of_mask(apply(operator, number_of(a), number_of(b)))
  elseif operator == "%" then
    return lanes.compute("-", a, lanes.compute("*", lanes.compute("floor", lanes.compute("/", a, b)), b))
  elseif operator == "^" and b == 2 then
    return lanes.compute("*", a, a)
  end
  local result = lanes.compute(operator, a, b)
  if varies(a) and a.axis and type(b) == "number" and b % 1 == 0 and (operator == "+" or operator == "-") then
    result.axis, result.shift = a.axis, math.abs(a.shift) < 2 ^ 31 and ON_CONSTANTS[operator](a.shift, b) or math.huge
  end
  return result
end

---Each entry adds a comparison and a choice to the kernel.
local MOST_ENTRIES = 32

---`entries[key]`, for a small table of numbers and truths.
---@param entries table
---@param key Varying
---@return any
function lanes.look_up(entries, key)
  local listed = {}
  for one in next, entries do
    if #listed == MOST_ENTRIES then lanes.refuse("a look-up in a table of over " .. MOST_ENTRIES .. " entries") end
    listed[#listed + 1] = one
  end
  local value
  for _, one in ipairs(listed) do
    if type(one) == "number" or type(one) == "boolean" then
      value = lanes.choose(equality(key, one), entries[one], value)
    end
  end
  return value
end

---Runs something for only those of the live cells that are within a mask.
---@generic T
---@param mask Mask
---@param work fun(): T
---@return T?
function lanes.within(mask, work)
  local outer = lanes.live
  lanes.live = both(outer, mask)
  local result
  if lanes.live then result = work() end
  lanes.live = outer
  return result
end

return lanes
