-- A firefly flashes when its clock comes round to 0, and restarts the clock when it sees enough others flash.
return species {
  params = { cycle = 10, sight = 2, flashes_to_reset = 2, turning = 0.5 },
  state = { clock = 0, is_lit = false, agreement = 0 },

  init = function(me, p) me.clock = math.random(0, p.cycle - 1) end,

  step = function(me, p)
    me.vel = me.vel:rotate(world.random_normal(0, p.turning))
    me:move(me.vel)
    me.clock = (me.clock + 1) % p.cycle
    me.is_lit = me.clock == 0
  end,

  interact = function(me, p)
    local others = me:nearby("firefly", p.sight)
    if others:where("is_lit", "==", true):count() >= p.flashes_to_reset then me.clock = 0 end
    me.agreement = others:where("clock", "==", me.clock):count() / math.max(others:count(), 1)
  end,
}
