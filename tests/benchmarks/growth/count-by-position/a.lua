-- Each counts those who are east of it, and moves.
return species {
  state = { behind = 0 },
  step = function(me)
    me.behind = world.agents("a"):where("x", ">", me.x):count()
    me:wander()
  end,
}
