-- Draws from distributions, and from lists.
local engine = require("engine")
local errors = require("errors")
local native = require("native")
local sampling = require("sampling")
local warnings = require("warnings")

local C, ctx, ok, type, huge = native.C, native.ctx, native.ok, type, math.huge

local world = {}

-- Compiled afresh for each family, so that a trace takes what it captures as constants.
local DRAW = [[
local C, ctx, ok, parameter, extra_argument, name, family, names, count, default = ...
return function(first, second, third, extra)
  if extra ~= nil or count < 3 and third ~= nil or count < 2 and second ~= nil then extra_argument(name) end
  if second == nil then second = default end
  first = parameter(name, names, 1, first)
  second = count > 1 and parameter(name, names, 2, second) or 0
  third = count > 2 and parameter(name, names, 3, third) or 0
  return (ok(C.random_from(ctx, family, first, second, third)))
end]]

---@param caller string
---@param names string[]
---@param position integer
---@param value any
---@return number
local function parameter(caller, names, position, value)
  if type(value) ~= "number" or value ~= value then
    errors.argument(caller, "a number for `" .. names[position] .. "`", value)
  end
  return value
end

-- schema/distribution.rs has the table.
for position, family in ipairs(engine.distributions) do
  local name, names = "random_" .. family.name, family.parameters
  local make = assert(loadstring(DRAW, "=faunarium/draw"))
  world[name] = make(C, ctx, ok, parameter, warnings.extra_argument, name, position - 1, names, #names, family.default)
end

local exponential = world.random_exponential

-- What happens at a rate of 0 never comes.
function world.random_exponential(mean) return mean == huge and huge or exponential(mean) end

function world.shuffled(list) return (sampling.shuffled("shuffled", list)) end

function world.pick(list, weights) return (sampling.pick(list, weights)) end

function world.sample(list, count, options) return (sampling.sample("sample", list, count, options)) end

return { world = world }
