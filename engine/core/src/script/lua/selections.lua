-- A group's methods that pick out several of its members, or put them in order.

local closures = require("closures")
local errors = require("errors")
local ffi = require("ffi")
local filters = require("filters")
local keys = require("keys")
local native = require("native")
local scores = require("scores")
local values = require("values")

local C, ctx, ok, group_type, cast, type = native.C, native.ctx, native.ok, native.group_type, ffi.cast, type
local filtered_type, istype, plain, try_for_several =
  native.filtered_type, ffi.istype, filters.plain, filters.try_for_several
local floor, is_function = math.floor, closures.is_function

local methods = {}

---@param name string
---@param count any
---@return number
local function whole(name, count)
  if type(count) ~= "number" or count < 0 or floor(count) ~= count then
    errors.argument(name, "a whole number of members, 0 or more", count)
  end
  return count
end

---@param name string
---@param group any
---@param count number
---@param by any
---@param greatest 0|1
---@return any
local function first(name, group, count, by, greatest)
  group = plain(name, group)
  local kept = type(by) == "string" and ok(C.first_kept(ctx, group, scores.attribute(name, group, by), count, greatest))
  if kept and kept > 0 then return (cast(group_type, kept)) end
  scores.load(name, group, by, true)
  return (cast(group_type, ok(C.first_scored(ctx, group, count, greatest))))
end

function methods.top(group, count, by) return (first("top", group, whole("top", count), by, 1)) end
function methods.bottom(group, count, by) return (first("bottom", group, whole("bottom", count), by, 0)) end

function methods.sorted(group, by, order)
  if order ~= nil and order ~= "ascending" and order ~= "descending" then
    errors.argument("sorted", '"ascending" or "descending"', order)
  end
  return (first("sorted", group, math.huge, by, order == "descending" and 1 or 0))
end

---@param options any
---@return 0|1 replace, any weights
local function sample_options(options)
  if options == nil then return 0, nil end
  if type(options) ~= "table" or is_function(options) then
    errors.argument("sample", 'a table such as { weights = "size", replace = true }', options)
  end
  local replace, weights = rawget(options, "replace"), rawget(options, "weights")
  if keys.count(options) > (replace == nil and 0 or 1) + (weights == nil and 0 or 1) then
    for _, key in ipairs(keys.in_order(options)) do
      if key ~= "replace" and key ~= "weights" then
        errors.unknown("`sample` has no option", key, { "replace", "weights" })
      end
    end
  elseif replace ~= nil and type(replace) ~= "boolean" then
    errors.assignment("replace", "true or false", replace)
  end
  return replace and 1 or 0, weights
end

function methods.sample(group, count, options)
  local is_worth_trying = options == nil and istype(filtered_type, group)
  group = is_worth_trying and try_for_several(group, whole("sample", count)) or plain("sample", group)
  count = whole("sample", count)
  local replace, weights = sample_options(options)
  if is_function(weights) then
    scores.load("sample", group, weights)
  elseif type(weights) == "table" or values.is_view(weights) then
    scores.load_list("sample", group, weights)
  else
    local field = weights == nil and -1 or scores.attribute("weights", group, weights)
    return (cast(group_type, ok(C.sample(ctx, group, count, replace, field))))
  end
  return (cast(group_type, ok(C.sample_scored(ctx, group, count, replace))))
end

---@param value any
local function require_a_label(value)
  local kind = type(value)
  if
    not (
      kind == "string"
      or kind == "boolean"
      or kind == "number" and value == value
      or istype(native.agent_type, value)
    )
  then
    errors.raise("a group is split by numbers, truths, text or agents, not by " .. errors.describe(value))
  end
end

function methods.split(group, by)
  group = plain("split", group)
  local loop, before, count, labels = scores.evaluate("split", group, by)
  local members, order = {}, {}
  for position = 1, count do
    local label = labels[position]
    if label ~= nil then
      if not members[label] then
        require_a_label(label)
        members[label], order[#order + 1] = {}, label
      end
      table.insert(members[label], ctx.shared.listed[before + position])
    end
  end
  ok(C.close_cursor(ctx, loop))

  local parts = {}
  for _, label in ipairs(order) do
    ok(C.clear_scores(ctx))
    for _, index in ipairs(members[label]) do
      ok(C.add_score(ctx, index, 0))
    end
    parts[label] = cast(group_type, ok(C.scored_group(ctx, group)))
  end
  return parts
end

return { methods = methods }
