return species {
  step = function(me)
    table.remove(world.state.queue, 1)
    table.insert(world.state.queue, me)
  end,
}
