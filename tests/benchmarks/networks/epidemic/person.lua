return species {
  params = { transmission = 0.02, recovery = 0.1 },
  state = { health = "susceptible" },

  init = function(me)
    if me:chance(0.1) then me.health = "infectious" end
  end,

  step = function(me, p)
    if me.health ~= "infectious" then return end
    for other in me:linked("contacts"):each() do
      if other.health == "susceptible" and me:chance(p.transmission) then other.health = "infectious" end
    end
    if me:chance(p.recovery) then me.health = "susceptible" end
  end,
}
