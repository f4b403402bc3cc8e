-- Everyone plays all eight neighbours, and then takes up the strategy of the one who did best.
return species {
  state = { strategy = "cooperate", played = "cooperate", payoff = 0 },

  init = function(me)
    if me:chance(0.2) then me.strategy = "defect" end
  end,

  step = function(me)
    local payoff = 0
    for other in me:nearby("player", 1):each() do
      if other.strategy == "cooperate" then
        payoff = payoff + (me.strategy == "cooperate" and 1 or world.params.temptation)
      end
    end
    me.payoff = payoff
    me.played = me.strategy
  end,

  interact = function(me)
    local best = me:nearby("player", 1):max_by("payoff")
    if best.payoff > me.payoff then me.strategy = best.played end
  end,
}
