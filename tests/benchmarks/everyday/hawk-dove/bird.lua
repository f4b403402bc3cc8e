-- A bird contests a prize with a neighbour: doves share, hawks rob doves, and two hawks fight. The rich breed.
return species {
  params = { prize = 2, injury = 5, forage = 0.2, mortality = 0.05, breeding_energy = 10 },
  genes = { strategy = gene("dove", { choices = { "hawk", "dove" }, rate = 0.02 }) },
  state = { energy = 5 },

  step = function(me, p)
    me:wander()
    me.energy = me.energy + p.forage
    local rival = me:nearby("bird", 1):random()
    if rival then
      if me.strategy == "dove" and rival.strategy == "dove" then
        me.energy = me.energy + p.prize / 2
        rival.energy = rival.energy + p.prize / 2
      elseif me.strategy == "hawk" and rival.strategy == "hawk" then
        local winner, loser = me, rival
        if me:chance(0.5) then winner, loser = rival, me end
        winner.energy = winner.energy + p.prize
        loser.energy = loser.energy - p.injury
      else
        local hawk = me.strategy == "hawk" and me or rival
        hawk.energy = hawk.energy + p.prize
      end
    end

    if me.energy <= 0 then return me:die("injured") end
    if me:chance(p.mortality) then return me:die("old age") end
    if me.energy >= p.breeding_energy then
      local nest = me:cells():vacant():random()
      if nest then
        me.energy = me.energy / 2
        me:reproduce { at = nest, energy = me.energy }
      end
    end
  end,
}
