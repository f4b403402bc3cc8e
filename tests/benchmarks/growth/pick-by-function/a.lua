-- Each gives a coin to anyone else who is not rich.
return species {
  state = { coins = 5 },
  step = function(me)
    local other = world.agents("a"):where(function(one) return one ~= me and one.coins < 8 end):random()
    if other and me.coins > 0 then me.coins, other.coins = me.coins - 1, other.coins + 1 end
  end,
}
