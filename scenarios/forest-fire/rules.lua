-- Plants the forest, and lights its left edge.
local TREE, BURNT = 1, 2

return rules {
  state = { crossed = 0 },

  setup = function()
    for cell in world.cells():each() do
      -- Trees that were painted stay, so a density of 0 burns a forest of your own.
      if math.random() < world.params.density then cell.forest = TREE end
      if cell.x == 0 and cell.forest == TREE then
        cell.forest = BURNT
        world.spawn("fire", { at = cell })
      end
    end
  end,
}
