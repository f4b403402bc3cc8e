return rules {
  functions = {
    -- How many chips lie beside a chip, on average.
    clumping = function()
      local total, chips = 0, 0
      for cell in world.cells():where("chips", "==", 1):each() do
        total = total + cell:cells():sum("chips")
        chips = chips + 1
      end
      return total / chips
    end,
  },
}
