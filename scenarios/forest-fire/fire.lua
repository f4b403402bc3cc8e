-- A fire lasts one tick, and lights the trees beside it.
local TREE, BURNT = 1, 2

return species {
  look = { shape = "square", color = "#ffd23f", size = 1.4 },

  step = function(me)
    if me.x == world.size.x - 1 then world.state.crossed = 1 end
    for cell in me:cells():where("forest", "==", TREE):each() do
      -- Marked at once, so that two fires do not light the same tree.
      cell.forest = BURNT
      world.spawn("fire", { at = cell })
    end
    me:die("burnt out")
  end,
}
