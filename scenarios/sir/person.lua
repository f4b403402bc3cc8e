-- Susceptible, then infectious, then immune for good.
local COLORS = { susceptible = "#56b4e9", infectious = "#e69f00", recovered = "#009e73" }

return species {
  look = { shape = "person", color = function(me) return COLORS[me.health] end, legend = COLORS },
  state = { health = "susceptible", ticks_ill = 0 },

  step = function(me)
    if me.health == "susceptible" then
      if me:chance(world.state.risk) then me.health = "infectious" end
    elseif me.health == "infectious" then
      me.ticks_ill = me.ticks_ill + 1
      if me.ticks_ill >= world.params.duration then me.health = "recovered" end
    end
  end,
}
