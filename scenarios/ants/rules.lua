-- Three equal piles of food, at different distances from the nest. Places are shares of the world's size.
local PILES = { vec(0.7, 0.62), vec(0.25, 0.8), vec(0.12, 0.18) }
local RADIUS, DEPTH = 3, 20

return rules {
  setup = function()
    for _, pile in ipairs(PILES) do
      local middle = assert(world.cell(vec(pile.x * world.size.x, pile.y * world.size.y)))
      middle.food = DEPTH
      for cell in middle:cells(RADIUS):each() do
        cell.food = DEPTH
      end
    end
  end,
}
