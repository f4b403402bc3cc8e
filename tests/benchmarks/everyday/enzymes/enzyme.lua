-- An enzyme holds one molecule at a time, which is why the rate of the reaction saturates.
return species {
  params = { reach = 1, binding = 0.5, release = 0.05, catalysis = 0.05 },
  state = { bound = false },

  step = function(me) me:wander() end,

  interact = function(me, p)
    if not me.bound then
      local substrate = me:nearest("substrate", p.reach)
      if substrate and me:chance(p.binding) then
        me:kill(substrate, "bound")
        me.bound = true
      end
    elseif me:chance(p.catalysis) then
      world.spawn("product", { at = me.pos })
      me.bound = false
    elseif me:chance(p.release) then
      world.spawn("substrate", { at = me.pos })
      me.bound = false
    end
  end,
}
