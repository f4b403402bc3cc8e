-- Each heads for the best grass, eats where it is, and measures itself against the fattest.
return species {
  state = { weight = 0, is_male = false, is_champion = false, is_placed = false },
  init = function(me) me.is_male = me:chance(0.5) end,
  step = function(me)
    local everyone = world.agents("a")
    me:move_towards(world.cells():max_by("grass"))
    me.weight = me.weight + me:take("grass", 0.1)
    me.is_champion = me == everyone:where("is_male", "==", me.is_male):max_by("weight")
    me.is_placed = me.weight >= everyone:top(3, "weight"):min("weight")
  end,
}
