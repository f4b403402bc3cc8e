-- A spring fills its tile, and keeps the 5 x 5 block round it at Saturation.
return species {
  spaces = { "grid" },
  look = { image = "sprites/spring.svg", color = "#2f7fe0", size = 1.2, turn = "none" },

  init = function(me)
    me:cell().grass = 100
    for tile in me:cells(2):including_self():each() do
      tile.oasis = 1
    end
  end,
}
