-- Right on white, left on black; flip the cell, and step forward.
return species {
  spaces = { "grid" },
  look = { shape = "bug", color = "#e5484d", size = 3, turn = "rotate" },
  state = { heading = vec(0, -1) },

  step = function(me)
    local cell, way = me:cell(), me.heading
    -- Swapping the parts turns it exactly, where `rotate` would round.
    local right = vec(-way.y, way.x)
    me.heading = cell.black == 0 and right or -right
    cell.black = 1 - cell.black
    me:move(me.heading)
  end,
}
