-- A resident moves house when too few of its neighbours are of its own group.
return species {
  look = { image = "sprites/house.svg", tint = true, turn = "none", size = 1 },

  methods = {
    is_happy = function(me) return me:nearby(me.species, world.params.radius):count() >= world.params.wanted end,
  },

  step = function(me)
    if not me:is_happy() then me:move_to(world.random_vacant_cell() or me.pos) end
  end,
}
