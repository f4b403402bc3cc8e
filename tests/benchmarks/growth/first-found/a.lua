-- Each looks through everyone for one who is as rich, and stops at the first.
return species {
  state = { wealth = 0, idol = ref() },
  step = function(me)
    me.wealth = math.random(10)
    for other in world.agents("a"):each() do
      if other.wealth >= me.wealth then
        me.idol = other
        break
      end
    end
  end,
}
