-- A loop over a list that starts empty, and is short for the first ticks.
return species {
  state = { score = 0, history = list() },
  step = function(me)
    table.insert(me.history, me:chance(0.5) and 3 or me:chance(0.5) and 5 or 0)
    if #me.history > 10 then table.remove(me.history, 1) end
    local sum = 0
    for _, payoff in ipairs(me.history) do
      sum = sum + payoff
    end
    me.score = sum / #me.history
  end,
}
