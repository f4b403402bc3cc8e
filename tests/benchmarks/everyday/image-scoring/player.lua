-- A player helps those whom it has seen helping others, after Nowak and Sigmund (1998).
return species {
  params = { benefit = 1, cost = 0.1, onlookers = 20 },
  genes = { threshold = gene(0, { choices = { -5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 6 }, rate = 0.05 }) },
  state = { payoff = 0, images = map() },

  methods = {
    witness = function(me, donor, helped)
      local image = me.images[donor] or 0
      me.images[donor] = math.clamp(image + (helped and 1 or -1), -5, 5)
    end,
  },

  step = function(me, p)
    local recipient = me:nearby("player"):random()
    local helps = (me.images[recipient] or 0) >= me.threshold
    world.state.meetings = world.state.meetings + 1
    if helps then
      recipient.payoff = recipient.payoff + p.benefit
      world.state.gifts = world.state.gifts + 1
    else
      -- Keeping the cost, rather than paying it, leaves no payoff below zero.
      me.payoff = me.payoff + p.cost
    end

    recipient:witness(me, helps)
    local others = me:nearby("player"):where(function(other) return other ~= recipient end)
    for onlooker in others:sample(p.onlookers):each() do
      onlooker:witness(me, helps)
    end
  end,
}
