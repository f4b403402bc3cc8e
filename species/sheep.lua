-- A sheep wanders, grazes, breeds and starves.
return species {
  look = { image = "sprites/sheep.svg", color = "#f4f1e8" },
  params = { meal = 5, fertility = param(0.4, { min = 0, max = 1, doc = "chance of a lamb each tick" }) },
  state = { energy = 10 },

  step = function(me, p)
    me:wander()
    me.energy = me.energy - 1
    if me:sense("grass") == 1 then me.energy = me.energy + p.meal * me:take("grass", 1) end
    if me.energy < 1 then return me:die("starved") end
    if me:chance(p.fertility) then
      me.energy = me.energy / 2
      me:reproduce().energy = me.energy
    end
  end,
}
