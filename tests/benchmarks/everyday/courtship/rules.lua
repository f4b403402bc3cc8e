return rules {
  functions = {
    -- How far apart two partners' looks are, on average.
    mismatch = function()
      local total, couples = 0, 0
      for man in world.agents("man"):each() do
        if man.partner then
          total = total + math.abs(man.looks - man.partner.looks)
          couples = couples + 1
        end
      end
      return total / couples
    end,
  },
}
