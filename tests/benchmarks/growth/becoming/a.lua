-- Each meets one of the other party, and may join it if that one is older than its members are on average.
return species {
  state = { years = 0 },
  init = function(me) me.years = math.random(80) end,
  step = function(me)
    local party = me.species == "a" and "b" or "a"
    local other = world.agents(party):random()
    if other and other.years > world.agents(party):mean("years") and me:chance(0.5) then me:become(party) end
  end,
}
