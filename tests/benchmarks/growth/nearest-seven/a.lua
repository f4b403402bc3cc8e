-- Each follows its seven nearest, however far they are.
return species {
  step = function(me)
    me.vel = (me:nearby("a"):bottom(7, "distance"):mean("vel") + world.random_direction()):unit()
    me:move(me.vel)
  end,
}
