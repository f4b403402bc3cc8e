-- Going through a group's members, as the engine has listed them.
--
-- A cell that a loop carries from one trace to another must be allocated, and an agent's handle must be fetched
-- from wherever it lies. So rewrite/loops.rs has a loop carry the member's number, and a mark that says of what.
local errors = require("errors")
local handles = require("handles")
local native = require("native")
local values = require("values")

local C, ctx, ok = native.C, native.ctx, native.ok
local rawequal, tobit, type = rawequal, bit.tobit, type
local at, cell, glance, member = handles.at, handles.cell, handles.glance, handles.member
local species_changes = values.species_changes

local AGENTS, CELLS = 0, 1
---No script can get hold of these marks. As functions, they are constants to a trace.
local IS_AGENT, IS_CELL = function() end, function() end

local loops = { AGENTS = AGENTS, CELLS = CELLS }

---@param row integer
---@return boolean
local function is_still_there(row) return ctx.shared.rows[row].alive ~= 0 and not species_changes[row] end

---The engine passes over the dead and those who have left the kind, goes through links, and ends the loop.
---@param loop any
---@return any member, function? mark
local function advance_in_engine(loop)
  local code = ok(C.next_member(ctx, loop))
  if code >= 0 then return code, IS_AGENT end
  if code < -1 and ctx.shared.cursors[loop].sort == CELLS then return -2 - code, IS_CELL end
  return (member(code))
end

---@param loop any The number of a cursor.
---@return any member, function? mark
local function advance_unboxed(loop)
  if type(loop) ~= "number" then
    errors.raise("what `each` gives works only in a loop", { note = "write: for other in group:each() do ... end" })
  end
  loop = tobit(loop)
  if loop >= 0 and loop < ctx.shared.cursor_count then
    local cursor = ctx.shared.cursors[loop]
    local position = cursor.next
    if position < cursor.stop then
      local index = ctx.shared.listed[position]
      if cursor.sort == CELLS then
        cursor.next = position + 1
        return index, IS_CELL
      elseif cursor.sort == AGENTS and (cursor.opened_at == ctx.shared.changes[0] or is_still_there(index)) then
        cursor.next = position + 1
        return index, IS_AGENT
      end
    end
  end
  local value, mark = advance_in_engine(loop)
  return value, mark
end

---@param value any
---@param mark any
---@return any
local function boxed(value, mark)
  if rawequal(mark, IS_AGENT) then return (at(tobit(value))) end
  if rawequal(mark, IS_CELL) then return (cell(tobit(value))) end
  return value
end
loops.boxed = boxed

---The same where only a field is wanted.
---@param value any
---@param mark any
---@return any
function loops.glanced(value, mark)
  if rawequal(mark, IS_AGENT) then return (glance(tobit(value))) end
  return (boxed(value, mark))
end

---@param loop any
---@return any
local function advance(loop) return (boxed(advance_unboxed(loop))) end
loops.advance = advance

---@param iterator any
---@param ... any
---@return any ...
function loops.unboxed(iterator, ...) return rawequal(iterator, advance) and advance_unboxed or iterator, ... end

---The same for a loop that needs its members' handles.
---@param iterator any
---@param loop any
---@param ... any
---@return any ...
function loops.unboxed_for_handles(iterator, loop, ...)
  if not rawequal(iterator, advance) then return iterator, loop, ... end
  if type(loop) == "number" then C.prefetch_handles(ctx, loop) end
  return advance_unboxed, loop, ...
end

return loops
