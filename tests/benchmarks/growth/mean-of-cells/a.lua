-- Each goes where the grass is likely to be long, and eats as much as the average cell has.
return species {
  step = function(me)
    me:move_to(world.cells():random("grass"))
    me:take("grass", world.cells():mean("grass"))
  end,
}
