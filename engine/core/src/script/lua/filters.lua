-- A filtered group has a Lua function among its filters. That is applied, to give a plain group, each time
-- that it is asked a question.
local closures = require("closures")
local errors = require("errors")
local ffi = require("ffi")
local handles = require("handles")
local native = require("native")
local warnings = require("warnings")

local C, ctx, ok, address = native.C, native.ctx, native.ok, native.address
local group_type, filtered_type, cast, istype = native.group_type, native.filtered_type, ffi.cast, ffi.istype
local member, unless_truth = handles.member, warnings.unless_truth

local filters = {}

---Each filtered group's function, by the group's number, and a value to pass it besides the member.
---@type table<number, fun(member: any, extra: any): any>, table<number, any>
local tests, extras = {}, {}

---@param filtered number
---@param test function
---@param extra any
local function set_filter(filtered, test, extra)
  tests[filtered], extras[filtered] = test, extra
end

---@param filtered any
---@return function test, any extra
local function get_filter(filtered) return tests[address(filtered)], extras[address(filtered)] end

-- Moves the members that pass to the front of a stretch, and gives where they end.
local LOOP = [[
local ctx, listed, unless_truth = ...
return function(first, last, sort, test, extra)
  local kept = first
  for position = first, last do
    local index = ctx.shared.listed[position]
    local is_there = sort ~= 0 or ctx.shared.rows[index].alive ~= 0
    local passes = is_there and test(listed(sort, index), extra)
    if passes then
      unless_truth("where", passes)
      ctx.shared.listed[kept], kept = index, kept + 1
    end
  end
  return kept
end]]
local loop_for = closures.specialised("filter", LOOP, ctx, handles.listed, unless_truth)

---@param filtered any
---@return any
function filters.apply_filter(filtered)
  local number = ok(C.open_cursor(ctx, filtered))
  local cursor = ctx.shared.cursors[number]
  local first, last, sort = cursor.start, cursor.stop - 1, cursor.sort
  local kept = first
  if last >= first then
    local test, extra = get_filter(filtered)
    kept = loop_for(test)(first, last, sort, test, extra)
  end
  return (cast(group_type, ok(C.filtered_group(ctx, filtered, number, kept))))
end

---A member that passes, if the group is large and trying some at random finds one. Each is as likely as another.
---@param filtered any
---@return any
function filters.try_blindly(filtered)
  local test, extra = get_filter(filtered)
  local tries = ok(C.blind_tries(ctx, filtered))
  if tries == 0 then return nil end
  for _ = 1, tries do
    local other = member(ok(C.random_member(ctx, filtered)))
    local next_draw = C.peek_random(ctx)
    local passes = other and test(other, extra)
    -- A filter that draws must give each member just one chance.
    if C.peek_random(ctx) ~= next_draw then return nil end
    if passes then
      unless_truth("where", passes)
      return other
    end
  end
end

---So many members at random, less those who do not pass. Nil if the filter has drawn a number.
---@param filtered any
---@param tried number
---@return any
local function filter_some(filtered, tried)
  local some = ok(C.sample(ctx, filtered, tried, 0, -1))
  local next_draw = C.peek_random(ctx)
  set_filter(some, get_filter(filtered))
  local passed = filters.apply_filter(cast(filtered_type, some))
  return C.peek_random(ctx) == next_draw and passed or nil
end

---The same with more and more, until enough pass.
---@param filtered any
---@param count number
---@param tried number
---@param most number
---@return any
local function filter_enough(filtered, count, tried, most)
  if tried > most then return nil end
  local passed = filter_some(filtered, tried)
  if passed == nil or ok(C.count(ctx, passed)) >= count then return passed end
  return (filter_enough(filtered, count, 4 * tried, most))
end

---At least so many members that pass, if the group is large and trying some at random finds them. Each is as
---likely as another.
---@param filtered any
---@param count number
---@return any
function filters.try_for_several(filtered, count)
  -- Tries that are drawn together cost less each.
  local most = 3 * ok(C.blind_tries(ctx, filtered))
  return (filter_enough(filtered, count, count + math.floor(count / 4) + 2, most))
end

---The plain group that a method was called on.
---@param name string
---@param group any
---@return any
function filters.plain(name, group)
  if istype(group_type, group) then return group end
  return istype(filtered_type, group) and filters.apply_filter(group) or errors.receiver(name, "group")
end

---Whether a member passes one group's function, and then another.
---@param other any
---@param both any[] The two groups.
---@return any
local function passes_both(other, both)
  local test, extra = get_filter(both[1])
  local passes = test(other, extra)
  if not passes then return false end
  unless_truth("where", passes)
  test, extra = get_filter(both[2])
  return (test(other, extra))
end

---@param group any
---@param test function
---@param extra any
---@return any
function filters.with_filter(group, test, extra)
  local copy = ok(C.copy_group(ctx, group))
  set_filter(copy, test, extra)
  if istype(group_type, group) then return (cast(filtered_type, copy)) end
  local both = ok(C.copy_group(ctx, group))
  set_filter(both, passes_both, { group, cast(filtered_type, copy) })
  return (cast(filtered_type, both))
end

filters.set_filter, filters.get_filter = set_filter, get_filter

return filters
