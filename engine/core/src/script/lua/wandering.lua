-- A step to a random neighbouring cell with no call, on a grid where only an edge can be in the way.
-- See `World::wander`, which `--no-jit` leaves every step to. So does a small grid: there, steps over an edge are
-- common enough to have the rest of the turn compiled twice.
local ffi = require("ffi")
local handles = require("handles")
local model = require("model")
local native = require("native")

local ctx, board, tobit, READ_WRITE = native.ctx, model.board, bit.tobit, native.READ_WRITE
local cell_number, is_on_board, random_bits = model.cell_number, model.is_on_board, native.random_bits
local find, is_compiled, rshift = handles.find, require("engine").jit, bit.rshift

local wandering = {}

-- A pointer alone would not keep its array alive.
wandering.array = ffi.new("struct { int32_t x, y; }[8]")
local steps = wandering.array + 0

function wandering.bind()
  for position, step in ipairs(board.is_open_grid and model.steps or {}) do
    steps[position - 1].x, steps[position - 1].y = step.x, step.y
  end
end

---`CellLists::remove`, and then `CellLists::insert`.
---@param nodes any
---@param node integer
---@param cell integer
local function relink(nodes, node, cell)
  local own = nodes + node
  local after, before = own.next, own.previous
  nodes[before].next, nodes[after].previous = after, before
  local first = nodes[cell].next
  nodes[cell].next, own.next, own.previous, nodes[first].previous = node, first, cell, node
end

---@param counts any
---@param from integer
---@param to integer
local function recount(counts, from, to)
  counts[from] = counts[from] - 1
  counts[to] = counts[to] + 1
end

---True only if the agent has moved. Otherwise nothing has changed.
---@param agent any
---@param index integer Its row's number.
---@return boolean
function wandering.try(agent, index)
  if not (is_compiled and board.is_open_grid) then return false end
  local row = find(agent)
  if ctx.shared.mode ~= READ_WRITE or ctx.shared.watches_moves ~= 0 or row.alive == 0 then return false end
  local upkeep, stream = ctx.shared.upkeep[row.species], ctx.shared.stream
  if upkeep.keeps_more ~= 0 then return false end
  -- With four or eight to choose from, a draw is the top bits.
  local step = steps[rshift(random_bits(), board.has_diagonals and 61 or 62)]
  local from_x, from_y = tobit(row.x), tobit(row.y)
  local x, y = tobit(from_x + step.x), tobit(from_y + step.y)
  if not is_on_board(x, y) then
    ctx.shared.stream = stream
    return false
  end
  row.x, row.y, ctx.shared.changes[0] = x, y, ctx.shared.changes[0] + 1
  if upkeep.nodes ~= nil then relink(upkeep.nodes, tobit(board.cell_count + index), cell_number(x, y)) end
  if upkeep.counts ~= nil then recount(upkeep.counts, cell_number(from_x, from_y), cell_number(x, y)) end
  return true
end

return wandering
