-- Giving each member of a group a value, from a field or from a script's function: see calls/scores.rs.

local closures = require("closures")
local errors = require("errors")
local ffi = require("ffi")
local guards = require("guards")
local handles = require("handles")
local model = require("model")
local native = require("native")
local roomy = require("sequences").roomy
local values = require("values")

local C, ctx, ok, vec_type, type = native.C, native.ctx, native.ok, native.vec_type, type
local attributes = model.attributes
local burn, is_function, istype = guards.burn, closures.is_function, ffi.istype

local scores = {}

---@param name string
---@param group any
---@param field any
---@return number
local function attribute(name, group, field)
  if type(field) ~= "string" then errors.argument(name, "the name of a field or layer", field) end
  return attributes[field] or ok(C.no_attribute(ctx, group, field, #field))
end
scores.attribute = attribute

local LOOP = [[
  local ctx, listed = ...
  return function(first, count, sort, value_of, results)
    for position = 1, count do
      results[position] = value_of(listed(sort, ctx.shared.listed[first + position]))
    end
  end]]
local loop_for = closures.specialised("scores", LOOP, ctx, handles.listed)

---Opens a loop over a plain group.
---@param group any
---@return number loop, integer first, integer count, integer sort # The members are listed after `first`.
local function open(group)
  local loop = ok(C.open_cursor(ctx, group))
  local cursor = ctx.shared.cursors[loop]
  local count = cursor.stop - cursor.start
  burn(count)
  return loop, cursor.start - 1, count, cursor.sort
end

---What a function or a field gives for each member. The caller closes the loop.
---@param name string
---@param group any
---@param by any
---@return number loop, integer first, integer count, any[] results
function scores.evaluate(name, group, by)
  local field = not is_function(by) and attribute(name, group, by)
  local loop, first, count, sort = open(group)
  local results = roomy(count)
  if field then
    for position = 1, count do
      results[position] = values.receive(C.member_value(ctx, group, field, ctx.shared.listed[first + position]))
    end
  elseif count > 0 then
    loop_for(by)(first, count, sort, by, results)
  end
  return loop, first, count, results
end

---@param name string
---@param result any Not nil.
---@return number
local function as_number(name, result)
  if type(result) == "number" and result == result then return result end
  if type(result) == "boolean" then return result and 1 or 0 end
  return errors.raise("the function given to `" .. name .. "` must return a number, not " .. errors.describe(result), {
    note = "nil leaves a member out",
  })
end

---@param name string
---@param loop number
---@param first integer
---@param count integer
---@param results any[]
local function hand_over(name, loop, first, count, results)
  ok(C.clear_scores(ctx))
  for position = 1, count do
    local result = results[position]
    if result ~= nil then ok(C.add_score(ctx, ctx.shared.listed[first + position], as_number(name, result))) end
  end
  ok(C.close_cursor(ctx, loop))
end

---Has the engine score a plain group's members.
---@param name string
---@param group any
---@param by any A field or a function.
---@param for_sorting? boolean Whether a field may hold text.
function scores.load(name, group, by, for_sorting)
  if is_function(by) then
    hand_over(name, scores.evaluate(name, group, by))
  else
    ok(C.score_by_field(ctx, group, attribute(name, group, by), for_sorting and 1 or 0))
  end
end

---The same from a list that has a number for each member, in the group's order.
---@param name string
---@param group any
---@param list any
function scores.load_list(name, group, list)
  local numbers = values.as_table(list)
  local loop, first, count = open(group)
  for position = 1, count + 1 do
    if (type(rawget(numbers, position)) == "number") ~= (position <= count) then
      errors.raise("`weights` must have a number for each of the group's " .. count .. " members", {
        note = "they go in the order of group:list(); a field's name or a function needs no order",
      })
    end
  end
  hand_over(name, loop, first, count, numbers)
end

---The sum of the numbers or vecs that a function gives, and how many it gave.
---@param name string
---@param group any
---@param value_of function
---@return any sum, integer count
function scores.total(name, group, value_of)
  local loop, _, count, results = scores.evaluate(name, group, value_of)
  ok(C.close_cursor(ctx, loop))
  local x, y, z, numbers, vecs = 0, 0, 0, 0, 0
  for position = 1, count do
    local result = results[position]
    if istype(vec_type, result) then
      x, y, z, vecs = x + result.x, y + result.y, z + result.z, vecs + 1
    elseif result ~= nil then
      x, numbers = x + as_number(name, result), numbers + 1
    end
  end
  if vecs == 0 then return x, numbers end
  if numbers > 0 then errors.raise("the function given to `" .. name .. "` returns both numbers and vecs") end
  return vec_type(x, y, z), vecs
end

return scores
