-- A move by whole cells with no call, on a grid where a cell holds only one.
-- See `World::step_by`, which `--no-jit` leaves every move to.
local handles = require("handles")
local model = require("model")
local native = require("native")

local ctx, board, READ_WRITE = native.ctx, model.board, native.READ_WRITE
local cell_number, is_on_board, bor, tobit = model.cell_number, model.is_on_board, bit.bor, bit.tobit
local find, is_compiled = handles.find, require("engine").jit

local NOBODY = -1

local stepping = {}

---`CellIndex::record_move`.
---@param upkeep any
---@param index integer
---@param from integer
---@param to integer
local function record_move(upkeep, index, from, to)
  local taken, present, occupants = upkeep.taken, upkeep.present, upkeep.occupants
  taken[from], taken[to] = 0, 1
  if present ~= nil then
    present[from], present[to] = 0, 1
  end
  if occupants ~= nil then
    occupants[from], occupants[to] = NOBODY, index
  end
end

---Whether the agent has moved. Nil leaves that to the engine, and then nothing has changed.
---@param agent any
---@param index integer Its row's number.
---@param step any
---@return boolean?
function stepping.try(agent, index, step)
  if not (is_compiled and board.has_single_cells) or ctx.shared.mode ~= READ_WRITE then return nil end
  local row, across, down = find(agent), tobit(step.x), tobit(step.y)
  if across ~= step.x or down ~= step.y or step.z ~= 0 or bor(across, down) == 0 then return nil end
  local from_x, from_y = tobit(row.x), tobit(row.y)
  local x, y = tobit(from_x + across), tobit(from_y + down)
  if not is_on_board(x, y) then return nil end
  local upkeep, to = ctx.shared.upkeep[row.species], cell_number(x, y)
  if upkeep.taken[to] ~= 0 then return false end
  if upkeep.keeps_more ~= 0 or ctx.shared.watches_moves ~= 0 or row.alive == 0 then return nil end
  row.x, row.y, ctx.shared.changes[0] = x, y, ctx.shared.changes[0] + 1
  record_move(upkeep, index, cell_number(from_x, from_y), to)
  return true
end

return stepping
