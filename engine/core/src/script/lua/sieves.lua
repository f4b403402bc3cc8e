-- A sieve is a group with a Lua function among its filters. It is sifted into a plain group each time
-- that it is asked a question.
local ffi = require("ffi")
local handles = require("handles")
local native = require("native")

local C, ctx, ok, address = native.C, native.ctx, native.ok, native.address
local group_type, sieve_type, cast, istype = native.group_type, native.sieve_type, ffi.cast, ffi.istype

local sieves = {}

---Each sieve's function, by the sieve's number, and up to six values to pass it besides the member.
---@type table<number, fun(member: any, ...: any): any>
local tests = {}
local as, bs, cs, ds, es, fs = {}, {}, {}, {}, {}, {}

---@param sieve number
---@param test function
---@param a any
---@param b any
---@param c any
---@param d any
---@param e any
---@param f any
local function remember(sieve, test, a, b, c, d, e, f)
  tests[sieve], as[sieve], bs[sieve], cs[sieve], ds[sieve], es[sieve], fs[sieve] = test, a, b, c, d, e, f
end

---@param sieve any
---@return function test, any, any, any, any, any, any
local function recall(sieve)
  local n = address(sieve)
  return tests[n], as[n], bs[n], cs[n], ds[n], es[n], fs[n]
end

-- Moves the members that pass to the front of a stretch, and gives where they end.
local LOOP = [[
local ctx, at, cell = ...
return function(first, last, of_cells, test, a, b, c, d, e, f)
  local kept = first
  for position = first, last do
    local index = ctx.listed[position]
    if (of_cells or ctx.rows[index].alive ~= 0) and test(of_cells and cell(index) or at(index), a, b, c, d, e, f) then
      ctx.listed[kept], kept = index, kept + 1
    end
  end
  return kept
end]]

---@return function
local function new_loop() return assert(loadstring(LOOP, "=faunarium/sift"))(ctx, handles.at, handles.cell) end

---LuaJIT makes a tight loop only of the first path that it meets, so each lifted filter has a loop of its own.
---@type table<function, function>
local loops = setmetatable({}, { __mode = "k" })
local shared_loop = new_loop()

---@param sieve any
---@return any
function sieves.sift(sieve)
  local cursor = ok(C.open(ctx, sieve))
  local last = ok(C.span(ctx, cursor)) - 1
  local first, of_cells = ctx.x, ctx.y ~= 0
  if not of_cells then handles.create_all() end
  local test, a, b, c, d, e, f = recall(sieve)
  local kept = (loops[test] or shared_loop)(first, last, of_cells, test, a, b, c, d, e, f)
  return (cast(group_type, ok(C.picked(ctx, sieve, cursor, kept))))
end

---Whether a member passes a sieve's function, and then another.
---@param other any
---@param earlier any
---@param later any
---@return any
local function passes_both(other, earlier, later)
  local test, a, b, c, d, e, f = recall(earlier)
  if not test(other, a, b, c, d, e, f) then return false end
  test, a, b, c, d, e, f = recall(later)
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
local function sieve_of(group, test, a, b, c, d, e, f)
  local copy = ok(C.copy(ctx, group))
  remember(copy, test, a, b, c, d, e, f)
  if istype(group_type, group) then return (cast(sieve_type, copy)) end
  local both = ok(C.copy(ctx, group))
  remember(both, passes_both, group, cast(sieve_type, copy))
  return (cast(sieve_type, both))
end

---What lifting.rs calls, if the thing before `:where` is no group after all.
---@param holder any
---@param test function
---@param ... any
---@return any ...
local function where_of_other(holder, test, ...)
  local a, b, c, d, e, f = ...
  return holder:where(function(other) return test(other, a, b, c, d, e, f) end)
end

---What lifting.rs makes of `group:where(function(other) ... end)`. The rest are the locals that it reads.
---@param group any
---@param test function
---@param a any
---@param b any
---@param c any
---@param d any
---@param e any
---@param f any
---@return any
function sieves.where_lifted(group, test, a, b, c, d, e, f)
  if not loops[test] then loops[test] = new_loop() end
  local make = (istype(group_type, group) or istype(sieve_type, group)) and sieve_of or where_of_other
  return make(group, test, a, b, c, d, e, f)
end

sieves.remember, sieves.recall, sieves.of = remember, recall, sieve_of

return sieves
