-- Each adds up the wealth of those who are richer, and finds the next above it.
return species {
  state = { wealth = 0, envy = 0 },
  init = function(me) me.wealth = math.random() end,
  step = function(me)
    local richer = world.agents("a"):where("wealth", ">", me.wealth)
    me.envy = richer:sum("wealth")
    me.wealth = me.wealth + math.random() * (richer:min("wealth") or 0) / 100
  end,
}
