-- A filtered group has a Lua function among its filters. That is applied, to give a plain group, each time
-- that it is asked a question.
local ffi = require("ffi")
local handles = require("handles")
local native = require("native")
local warnings = require("warnings")

local C, ctx, ok, address = native.C, native.ctx, native.ok, native.address
local group_type, filtered_type, cast, istype = native.group_type, native.filtered_type, ffi.cast, ffi.istype

local filters = {}

---Each filtered group's function, by the group's number, and up to six values to pass it besides the member.
---@type table<number, fun(member: any, ...: any): any>
local tests = {}
local as, bs, cs, ds, es, fs = {}, {}, {}, {}, {}, {}

---@param filtered number
---@param test function
---@param a any
---@param b any
---@param c any
---@param d any
---@param e any
---@param f any
local function set_filter(filtered, test, a, b, c, d, e, f)
  tests[filtered], as[filtered], bs[filtered], cs[filtered], ds[filtered], es[filtered], fs[filtered] =
    test, a, b, c, d, e, f
end

---@param filtered any
---@return function test, any, any, any, any, any, any
local function get_filter(filtered)
  local n = address(filtered)
  return tests[n], as[n], bs[n], cs[n], ds[n], es[n], fs[n]
end

-- Moves the members that pass to the front of a stretch, and gives where they end.
local LOOP = [[
local ctx, at, cell, unless_truth = ...
return function(first, last, of_cells, test, a, b, c, d, e, f)
  local kept = first
  for position = first, last do
    local index = ctx.listed[position]
    local is_there = of_cells or ctx.rows[index].alive ~= 0
    local passes = is_there and test(of_cells and cell(index) or at(index), a, b, c, d, e, f)
    if passes then
      unless_truth("where", passes)
      ctx.listed[kept], kept = index, kept + 1
    end
  end
  return kept
end]]

---@return function
local function new_loop()
  return assert(loadstring(LOOP, "=faunarium/filter"))(ctx, handles.at, handles.cell, warnings.unless_truth)
end

---LuaJIT makes a tight loop only of the first path that it meets, so each lifted filter has a loop of its own.
---@type table<function, function>
local loops = setmetatable({}, { __mode = "k" })
local shared_loop = new_loop()

---@param filtered any
---@return any
function filters.apply_filter(filtered)
  local cursor = ok(C.open_cursor(ctx, filtered))
  local last = ok(C.cursor_span(ctx, cursor)) - 1
  local first, of_cells = ctx.x, ctx.y ~= 0
  if not of_cells then handles.create_all() end
  local test, a, b, c, d, e, f = get_filter(filtered)
  local kept = (loops[test] or shared_loop)(first, last, of_cells, test, a, b, c, d, e, f)
  return (cast(group_type, ok(C.filtered_group(ctx, filtered, cursor, kept))))
end

---Whether a member passes one group's function, and then another.
---@param other any
---@param earlier any
---@param later any
---@return any
local function passes_both(other, earlier, later)
  local test, a, b, c, d, e, f = get_filter(earlier)
  local passes = test(other, a, b, c, d, e, f)
  if not passes then return false end
  warnings.unless_truth("where", passes)
  test, a, b, c, d, e, f = get_filter(later)
  return (test(other, a, b, c, d, e, f))
end

---@param group any
---@param test function
---@param a any
---@param b any
---@param c any
---@param d any
---@param e any
---@param f any
---@return any
local function with_filter(group, test, a, b, c, d, e, f)
  local copy = ok(C.copy_group(ctx, group))
  set_filter(copy, test, a, b, c, d, e, f)
  if istype(group_type, group) then return (cast(filtered_type, copy)) end
  local both = ok(C.copy_group(ctx, group))
  set_filter(both, passes_both, group, cast(filtered_type, copy))
  return (cast(filtered_type, both))
end

---What lambda_lifting.rs calls, if the thing before `:where` is no group after all.
---@param holder any
---@param test function
---@param ... any
---@return any ...
local function where_of_other(holder, test, ...)
  local a, b, c, d, e, f = ...
  return holder:where(function(other) return test(other, a, b, c, d, e, f) end)
end

---What lambda_lifting.rs makes of `group:where(function(other) ... end)`. The rest are the locals that it reads.
---@param group any
---@param test function
---@param a any
---@param b any
---@param c any
---@param d any
---@param e any
---@param f any
---@return any
function filters.where_lifted(group, test, a, b, c, d, e, f)
  if not loops[test] then loops[test] = new_loop() end
  local make = (istype(group_type, group) or istype(filtered_type, group)) and with_filter or where_of_other
  return make(group, test, a, b, c, d, e, f)
end

filters.set_filter, filters.get_filter, filters.with_filter = set_filter, get_filter, with_filter

return filters
