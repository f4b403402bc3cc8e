-- The two hills, their growback, and a measure of inequality.
local PEAK, TERRACE = 4, 0.11

---Capacity falls by 1 with each terrace away from the nearer peak. Lengths are shares of the world's size.
---@param cell Cell
---@return integer
local function capacity(cell)
  local place = vec((cell.x + 0.5) / world.size.x, (cell.y + 0.5) / world.size.y)
  local distance = math.min((place - vec(0.75, 0.25)):length(), (place - vec(0.25, 0.75)):length())
  return math.max(PEAK - math.floor(distance / TERRACE), 0)
end

---0 when all have the same, and near 1 when one has everything.
---@return number
local function gini()
  local wealths = {}
  for forager in world.agents("forager"):each() do
    wealths[#wealths + 1] = forager.wealth
  end
  table.sort(wealths)
  local count, total, weighted = #wealths, 0, 0
  for rank, wealth in ipairs(wealths) do
    total, weighted = total + wealth, weighted + (2 * rank - count - 1) * wealth
  end
  return weighted / (count * total)
end

return rules {
  setup = function()
    for cell in world.cells():each() do
      cell.capacity = capacity(cell)
      cell.sugar = cell.capacity
    end
  end,

  functions = {
    grow_back = function(cell) return math.min(cell.sugar + world.params.growback, cell.capacity) end,
    gini = gini,
  },
}
