-- Groups of agents, cells or links. The engine does their loops.
local cellmates = require("cellmates")
local choices = require("choices")
local closures = require("closures")
local errors = require("errors")
local ffi = require("ffi")
local filters = require("filters")
local guards = require("guards")
local handles = require("handles")
local hints = require("hints")
local loops = require("loops")
local model = require("model")
local native = require("native")
local roomy = require("sequences").roomy
local scores = require("scores")
local values = require("values")
local warnings = require("warnings")

local C, ctx, ok = native.C, native.ctx, native.ok
local group_type, filtered_type, vec_type = native.group_type, native.filtered_type, native.vec_type
local cast, istype, type, huge = ffi.cast, ffi.istype, type, math.huge
local at, cell, member, coordinates = handles.at, handles.cell, handles.member, handles.place
local attribute, comparison_of, is_function = scores.attribute, model.comparison, closures.is_function
local set_filter, get_filter, plain, with_filter =
  filters.set_filter, filters.get_filter, filters.plain, filters.with_filter
local are_in_doubt, count_cellmates, sole_member = choices.are_in_doubt, cellmates.count, cellmates.sole_member
local AGENTS, CELLS, advance = loops.AGENTS, loops.CELLS, loops.advance
local not_negative, try_blindly = errors.not_negative, filters.try_blindly
local burn, unless_truth, load_scores = guards.burn, warnings.unless_truth, scores.load

---The bits of a comparison: see query/filter.rs.
local LESS, EQUAL, GREATER = 1, 2, 4

local methods = {}
local groups = { methods = methods }

---@param name string
---@param radius any
---@return number
function groups.radius(name, radius) return radius == nil and huge or not_negative(name, radius, "a radius") end

---@param place any
---@param radius any
---@return any
function groups.cells_near(place, radius)
  local x, y, z = coordinates("cells", place)
  return (
    cast(group_type, ok(C.cells_near(ctx, x, y, z, radius == nil and -1 or not_negative("cells", radius, "a radius"))))
  )
end

---@param name string
---@param group any
local function check(name, group)
  if not (istype(group_type, group) or istype(filtered_type, group)) then errors.receiver(name, "group") end
end

---The group that the engine has made from another, which has a Lua filter if that had.
---@param parent any
---@param answer number
---@return any
local function derived(parent, answer)
  if istype(group_type, parent) then return (cast(group_type, ok(answer))) end
  set_filter(ok(answer), get_filter(parent))
  return (cast(filtered_type, answer))
end

---@param other any
---@param wanted { value_of: function, comparison: integer, value: any }
---@return boolean
local function compares(other, wanted)
  local result, value = wanted.value_of(other), wanted.value
  if result == nil then return false end
  local is_ordered = type(result) == "number" and type(value) == "number"
  if not is_ordered and wanted.comparison ~= EQUAL and wanted.comparison ~= LESS + GREATER then
    errors.raise("`where` cannot put " .. errors.describe(result) .. " and " .. errors.describe(value) .. " in order")
  end
  local outcome = result == value and EQUAL or is_ordered and result > value and GREATER or LESS
  return result == result and bit.band(outcome, wanted.comparison) ~= 0
end

function methods.where(group, field, operator, value)
  check("where", group)
  if is_function(field) then
    if value ~= nil and model.is_comparison(operator) then
      return (with_filter(group, compares, { value_of = field, comparison = comparison_of(operator), value = value }))
    elseif value ~= nil then
      warnings.extra_argument("where")
    end
    return (with_filter(group, field, operator))
  end
  local index, comparison = attribute("where", group, field), comparison_of(operator)
  if are_in_doubt(field, value) and (operator == "==" or operator == "~=") and values.push(value) then
    ok(C.check_choice(ctx, group, index))
  end
  if type(value) == "number" and value == value then
    return (derived(group, C.where_number(ctx, group, index, comparison, value)))
  elseif type(value) == "string" then
    return (derived(group, C.where_text(ctx, group, index, comparison, value, #value)))
  elseif not values.push(value) then
    errors.argument("where", "a value to compare with", value)
  end
  return (derived(group, C.where_value(ctx, group, index, comparison)))
end

function methods.vacant(group)
  check("vacant", group)
  return (derived(group, C.vacant_cells(ctx, group)))
end

---Whether a member passes the Lua filters that were applied before a group was shuffled.
---@param group any
---@param other any
---@return boolean
local function passes_applied_filters(group, other)
  local applied = ok(C.applied_filter(ctx, group))
  while applied > 0 do
    local filtered = cast(filtered_type, applied)
    local test, extra = get_filter(filtered)
    if not test(other, extra) then return false end
    applied = ok(C.applied_filter(ctx, filtered))
  end
  return true
end

function methods.including_self(group)
  check("including_self", group)
  local widened = ok(C.including_self(ctx, group))
  local added = member(ctx.shared.x)
  if added and not passes_applied_filters(group, added) then return group end
  return (derived(group, widened))
end

function methods.shuffled(group) return (cast(group_type, ok(C.shuffled(ctx, plain("shuffled", group))))) end

function methods.first_steps(group) return (cast(group_type, ok(C.first_steps(ctx, plain("first_steps", group))))) end

---@param name string
local function refuse_argument(name)
  errors.raise(
    "`" .. name .. "` of a group takes no argument",
    { note = "narrow the group first, with nearby(kind) or where" }
  )
end

function methods.count(group, surplus)
  if surplus ~= nil then refuse_argument("count") end
  group = plain("count", group)
  if group == ctx.shared.cached_group and ctx.shared.cached_at == ctx.shared.changes[0] then
    return ctx.shared.cached_count
  end
  return count_cellmates(group) or ok(C.count(ctx, group))
end

function methods.each(group) return advance, ok(C.open_loop(ctx, plain("each", group))) end

function methods.list(group)
  local loop = ok(C.open_cursor(ctx, plain("list", group)))
  local cursor = ctx.shared.cursors[loop]
  local first, count = cursor.start - 1, cursor.stop - cursor.start
  burn(count)
  local list = roomy(count)
  if count > 0 then
    if cursor.sort == CELLS then
      for position = 1, count do
        list[position] = cell(ctx.shared.listed[first + position])
      end
    elseif cursor.sort == AGENTS then
      for position = 1, count do
        list[position] = at(ctx.shared.listed[first + position])
      end
    else
      for position = 1, count do
        list[position] = handles.link(ctx.shared.listed[first + position])
      end
    end
  end
  ok(C.close_cursor(ctx, loop))
  return list
end

function methods.random(group, field)
  local found = field == nil and istype(filtered_type, group) and try_blindly(group)
  if found then return found end
  group = plain("random", group)
  if field == nil then return (member(sole_member(group) or ok(C.random_member(ctx, group)))) end
  if is_function(field) then
    load_scores("random", group, field)
    return (member(ok(C.draw_scored(ctx, group))))
  end
  return (member(ok(C.weighted_member(ctx, group, attribute("random", group, field)))))
end

---Tests the members from the nearest outward, and stops at the first that passes.
---@param filtered any
---@return any
local function nearest_passing(filtered)
  local radius, test, extra = -1, get_filter(filtered)
  repeat
    local cursor = ok(C.open_ring(ctx, filtered, radius))
    radius = ctx.shared.x
    for other in advance, cursor do
      local passes = test(other, extra)
      unless_truth("where", passes)
      if passes then return other end
    end
  until radius < 0
end

function methods.nearest(group, surplus)
  if surplus ~= nil then refuse_argument("nearest") end
  if istype(filtered_type, group) then return (nearest_passing(group)) end
  return (member(ok(C.nearest_member(ctx, plain("nearest", group)))))
end

---@param name string
---@param greatest 0|1
---@param group any
---@param field any
---@return any
local function extreme_member(name, greatest, group, field)
  group = plain(name, group)
  if is_function(field) then
    load_scores(name, group, field)
    return (member(ok(C.best_scored(ctx, group, greatest))))
  end
  return (member(ok(C.extreme_member(ctx, group, attribute(name, group, field), greatest))))
end

function methods.min_by(group, field) return (extreme_member("min_by", 0, group, field)) end

function methods.max_by(group, field) return (extreme_member("max_by", 1, group, field)) end

---@param name string
---@param group any
---@param value_of function
---@param share number
---@return number?
local function quantile_of(name, group, value_of, share)
  load_scores(name, group, value_of)
  return ok(C.scores_quantile(ctx, share)) ~= 0 and ctx.shared.x or nil
end

---@param name string
---@param greatest 0|1
---@param group any
---@param field any
---@return number?
local function extreme_value(name, greatest, group, field)
  group = plain(name, group)
  if is_function(field) then return (quantile_of(name, group, field, greatest)) end
  return ok(C.extreme_value(ctx, group, attribute(name, group, field), greatest)) ~= 0 and ctx.shared.x or nil
end

function methods.min(group, field) return (extreme_value("min", 0, group, field)) end

function methods.max(group, field) return (extreme_value("max", 1, group, field)) end

function methods.quantile(group, field, share)
  group = plain("quantile", group)
  if errors.number("quantile", share) < 0 or share > 1 then
    errors.argument("quantile", "a share from 0 to 1", share)
  end
  if is_function(field) then return (quantile_of("quantile", group, field, share)) end
  return ok(C.quantile(ctx, group, attribute("quantile", group, field), share)) ~= 0 and ctx.shared.x or nil
end

function methods.sum(group, field)
  group = plain("sum", group)
  if is_function(field) then return (scores.total("sum", group, field)) end
  ok(C.sum(ctx, group, attribute("sum", group, field)))
  return ctx.shared.w == 0 and ctx.shared.x or vec_type(ctx.shared.x, ctx.shared.y, ctx.shared.z)
end

function methods.mean(group, field)
  group = plain("mean", group)
  if is_function(field) then
    local sum, given = scores.total("mean", group, field)
    return given > 0 and sum / given or nil
  end
  local count = ok(C.sum(ctx, group, attribute("mean", group, field)))
  if count == 0 then return nil end
  return ctx.shared.w == 0 and ctx.shared.x / count
    or vec_type(ctx.shared.x / count, ctx.shared.y / count, ctx.shared.z / count)
end

function methods.variance(group, field)
  group = plain("variance", group)
  if not is_function(field) then
    return ok(C.variance(ctx, group, attribute("variance", group, field))) ~= 0 and ctx.shared.x or nil
  end
  load_scores("variance", group, field)
  return ok(C.scores_variance(ctx)) ~= 0 and ctx.shared.x or nil
end

---Whether some member's answer to a test is `wanted`. It stops at the first.
---@param name string
---@param group any
---@param test function
---@param extra any
---@param wanted boolean
---@return boolean
local function any_answers(name, group, test, extra, wanted)
  local loop = ok(C.open_loop(ctx, group))
  for other in advance, loop do
    local answer = test(other, extra)
    unless_truth(name, answer)
    if (answer and true or false) == wanted then
      ok(C.close_cursor(ctx, loop))
      return true
    end
  end
  return false
end

---Those that pass what `where` takes, or that have a field that is true.
---@param group any
---@param field any
---@param operator any
---@param value any
---@return number
local function count_passing(group, field, operator, value)
  if operator == nil and value == nil then
    operator, value = "==", true
  end
  return (methods.count(methods.where(group, field, operator, value)))
end

---Whether some member is soon found to pass a group's function. It leaves no sign of its draws.
---@param filtered any
---@return boolean
local function soon_has_any(filtered)
  local stream = ctx.shared.stream
  local found = try_blindly(filtered)
  ctx.shared.stream = stream
  return found ~= nil
end

function methods.any(group, field, operator, value)
  if field == nil and istype(filtered_type, group) and soon_has_any(group) then return true end
  group = plain("any", group)
  if field == nil then return methods.count(group) > 0 end
  if is_function(field) and value == nil then return (any_answers("any", group, field, operator, true)) end
  return count_passing(group, field, operator, value) > 0
end

function methods.all(group, field, operator, value)
  group = plain("all", group)
  if field == nil then
    errors.raise("`all` needs a test", { note = "for a table of the members, write group:list()" })
  end
  if is_function(field) and value == nil then return not any_answers("all", group, field, operator, false) end
  return count_passing(group, field, operator, value) == methods.count(group)
end

function methods.mean_offset(group)
  ok(C.mean_offset(ctx, plain("mean_offset", group)))
  return (vec_type(ctx.shared.x, ctx.shared.y, ctx.shared.z))
end

for _, file in ipairs({ "selections", "spatial_groups", "regions", "population" }) do
  for name, method in pairs(require(file).methods) do
    methods[name] = method
  end
end

local method_names = errors.names(methods)
setmetatable(methods, {
  __index = function(_, name) errors.unknown("a group has no method", name, method_names, nil, hints.group) end,
})

local metatable = {
  __index = methods,
  __len = function(group) return (methods.count(group)) end,
  __newindex = function()
    errors.raise(
      "a group has no fields to set",
      { note = "set them on each member: for other in group:each() do ... end" }
    )
  end,
  __call = function()
    errors.raise("a group cannot be looped over as it is", { note = "write: for other in group:each() do ... end" })
  end,
}
ffi.metatype("struct group", metatable)
ffi.metatype("struct filtered_group", metatable)

return groups
