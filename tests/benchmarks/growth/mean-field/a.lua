-- Each turns towards everyone's heading, and measures its wealth against their spread.
return species {
  state = { wealth = 0, is_outlier = false },
  step = function(me)
    local everyone = world.agents("a")
    me.vel = (everyone:mean("vel") + world.random_direction()):unit()
    me.wealth = me.wealth + math.random()
    me.is_outlier = (me.wealth - everyone:mean("wealth")) ^ 2 > 4 * everyone:variance("wealth")
  end,
}
