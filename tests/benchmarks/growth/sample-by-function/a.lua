-- Each learns from five of another parity, picked by a function.
return species {
  state = { skill = 0 },
  init = function(me) me.skill = math.random() end,
  step = function(me)
    local others = me:nearby("a"):where(function(other) return other.id % 2 ~= me.id % 2 end)
    me.skill = (me.skill + others:sample(5):mean("skill")) / 2
  end,
}
