-- Each adds a key to one shared map, and removes the one that it added before.
return species {
  state = { key = 0 },
  step = function(me)
    world.state.marks[me.key] = nil
    me.key = math.random()
    world.state.marks[me.key] = me
  end,
}
