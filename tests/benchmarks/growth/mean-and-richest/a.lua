-- The poor take from the richest.
return species {
  state = { wealth = 0 },
  init = function(me) me.wealth = math.random() end,
  step = function(me)
    local everyone = world.agents("a")
    if me.wealth < everyone:mean("wealth") then
      local richest = everyone:max_by("wealth")
      richest.wealth, me.wealth = richest.wealth * 0.9, me.wealth + richest.wealth * 0.1
    end
  end,
}
