-- A fox chases the nearest rabbit that it can see.
return species {
  look = { image = "sprites/fox.svg", color = "#e0702c", size = 1.2 },
  params = { sight = 2, meal = 6 },
  state = { energy = 30 },

  step = function(me, p)
    local rabbit = me:nearest("rabbit", p.sight)
    if rabbit then
      me:move_towards(rabbit)
      local has_caught = me:distance(rabbit) == 0 and me:kill(rabbit, "eaten")
      if has_caught then me.energy = me.energy + p.meal end
    else
      me:wander()
    end
    me.energy = me.energy - 1
    if me.energy <= 0 then return me:die("starved") end
    if me.energy > 70 then
      me.energy = me.energy - 40
      me:reproduce()
    end
  end,
}
