-- Twelve islands, each with as many females as males, set out like the seeds of a sunflower.
return rules {
  setup = function()
    for island = 1, 12 do
      local middle = vec((island - 1) % 4 + 0.5, math.ceil(island / 4) - 0.5) * 12
      for seat = 1, 2 * world.params.pairs do
        local at = middle + vec(0.72 * math.sqrt(seat - 0.5), 0):rotate(2.4 * seat)
        world.spawn("mouse", { at = at, island = island, sex = seat % 2 == 0 and "male" or "female" })
      end
    end
  end,
}
