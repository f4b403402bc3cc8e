-- Those who stand on an agent's own cell. It takes no call to count them, or to pick from none or one.
--
-- So a turn's first such group is only noted, and the engine makes it when a call needs it.
local engine = require("engine")
local ffi = require("ffi")
local guards = require("guards")
local model = require("model")
local native = require("native")

local ctx, board, cell_number, tobit = native.ctx, model.board, model.cell_number, bit.tobit
local READ_WRITE, burn, is_compiled, rshift = native.READ_WRITE, guards.burn, engine.jit, bit.rshift
local HANDLE = ffi.cast(native.group_type, engine.CELLMATES)
---As `group_handle` in calls/groups.rs charges.
local FUEL = 2

local cellmates = {}

---@param row any
---@return integer
local function cell_of(row) return (cell_number(tobit(row.x), tobit(row.y))) end

---Nil if the engine must make the group.
---@param asker integer
---@param row any
---@param kind integer
---@return any
function cellmates.note(asker, row, kind)
  if not (is_compiled and board.has_open_cells and kind < board.species_count) then return nil end
  local shared = ctx.shared
  local noted = shared.cellmates
  if shared.mode ~= READ_WRITE or noted.turn == shared.turn then return nil end
  noted.turn, noted.cell = shared.turn, cell_of(row)
  noted.kind, noted.asker, noted.group = kind, asker, 0
  shared.fuel = shared.fuel - FUEL
  return HANDLE
end

---@param group any
---@return any # What was noted of it in this turn, or false.
local function note_of(group)
  local shared = ctx.shared
  return board.has_open_cells and group == HANDLE and shared.cellmates.turn == shared.turn and shared.cellmates
end

---See `quick_count` in query/aggregate.rs.
---@param group any
---@return integer? # Nil if the engine must be asked.
function cellmates.count(group)
  local noted = note_of(group)
  if not noted then return nil end
  local counts = ctx.shared.upkeep[noted.kind].counts
  if counts == nil then return nil end
  local all, asker = counts[noted.cell], ctx.shared.rows[noted.asker]
  -- As `Host::burn` charges.
  burn(rshift(all, 2))
  local is_of_them = asker.species == noted.kind and asker.alive ~= 0
  return is_of_them and cell_of(asker) == noted.cell and all - 1 or all
end

---@param group any
---@return integer? # The row of its only member, or -1 if it has none. Nil if the engine must be asked.
function cellmates.sole_member(group)
  local noted = note_of(group)
  if not noted then return nil end
  local nodes, cell = ctx.shared.upkeep[noted.kind].nodes, noted.cell
  if nodes == nil then return nil end
  local first = nodes[cell].next
  if first == cell then return -1 end
  if first ~= nodes[cell].previous then return nil end
  local row = tobit(first - board.cell_count)
  return row == noted.asker and -1 or row
end

return cellmates
