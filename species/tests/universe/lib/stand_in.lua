-- Acts before anyone, and gives its cell to a new organism, which so misses the first turn.
return species {
  state = { initiative = 100, kind = "" },
  step = function(me)
    me:die()
    world.spawn(me.kind, { at = me.pos })
  end,
}
