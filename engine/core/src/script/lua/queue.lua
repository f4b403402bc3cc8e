-- Begins a turn with no call, where the last one has left the engine nothing to clear. See `next_turn` in
-- calls/turns.rs, which `--no-jit` leaves every turn to.
local engine = require("engine")

local ctx = require("native").ctx
local is_compiled, MOST_FUEL_TO_KEEP_TABLES = engine.jit, engine.MOST_FUEL_TO_KEEP_TABLES

---How many turns ahead a row is fetched. The queue is padded for more: see row_queue.rs.
local LEAD = 6

local queue = {}

---@param row any
---@param only? integer
---@return boolean
local function acts(row, only)
  if row.alive == 0 then return false end
  if only then return row.species == only end
  return ctx.shared.acts[row.species] ~= 0
end

---Says whether it could.
---@param only? integer The species, if no other acts.
---@return boolean
function queue.begin_turn(only)
  local shared = ctx.shared
  if not is_compiled or shared.has_called ~= 0 then return false end
  local place = shared.next_queued
  if place >= shared.queue_end or shared.fuel_budget - shared.fuel > MOST_FUEL_TO_KEEP_TABLES then return false end
  local index = shared.queued[place]
  local row = shared.rows + index
  if not acts(row, only) then return false end

  shared.own_row, shared.own, shared.species = index, row, only or row.species
  shared.stream, shared.fuel, shared.tables_taken = shared.streams[place], shared.fuel_budget, 0
  shared.next_queued, shared.turn, shared.turns_taken = place + 1, shared.turn + 1, shared.turns_taken + 1
  -- Lua has no other way to fetch ahead.
  shared.fence = shared.rows[shared.queued[place + LEAD]].alive
  return true
end

return queue
