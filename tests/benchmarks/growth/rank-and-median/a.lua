-- Each asks how many are richer, and those below the median gain.
return species {
  state = { wealth = 0, rank = 0 },
  init = function(me) me.wealth = math.random() end,
  step = function(me)
    local everyone = world.agents("a")
    me.rank = everyone:where("wealth", ">", me.wealth):count()
    if me.wealth < everyone:quantile("wealth", 0.5) then me.wealth = me.wealth + 0.1 end
  end,
}
