-- Each counts those of its own sex who are richer, and finds the tallest of them.
return species {
  state = { sex = "f", wealth = 0, height = 0, rivals = 0 },
  init = function(me)
    me.sex = me:chance(0.5) and "f" or "m"
    me.wealth, me.height = math.random(), math.random()
  end,
  step = function(me)
    local rivals = world.agents("a"):where("sex", "==", me.sex):where("wealth", ">", me.wealth)
    me.rivals = rivals:count()
    me.wealth = me.wealth + (rivals:max_by("height") or me).height / 100
  end,
}
