-- What organisms do in their turn on a board, which holds one to a cell.
local board = {}

---@return boolean
function board.is_in_use() return world.space ~= "continuous" end

---@param me Agent
---@param mate Agent
local function breed(me, mate)
  local cell = me:cells():vacant():random() or mate:cells():vacant():random()
  if cell and me:is_ready() then me:log("gave birth to", me:reproduce { mate = mate, at = cell }) end
end

---Steps onto a cell. Its own kind there means a child, and another kind a fight for the cell.
---@param me Agent
---@param cell? Cell
function board.enter(me, cell)
  if not cell then return end
  local other = cell:occupant()
  if other and other.species == me.species then return breed(me, other) end
  if other then me:attack(other) end
  me:move_to(cell)
end

---@param me Agent
---@param p Params
function board.seed(me, p)
  for _ = 1, p.board_tries do
    local seedling = me:chance(p.board_chance) and me:reproduce()
    if seedling then me:log("seeded", seedling) end
  end
end

return board
