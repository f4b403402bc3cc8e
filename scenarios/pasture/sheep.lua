-- A sheep wanders, grazes, has lambs, and may starve.
return species {
  look = { image = "sprites/sheep.svg", color = "#f4f1e8" },
  params = { hunger = param(0.2, { min = 0, max = 1, doc = "energy used in a tick" }) },
  state = { energy = 5 },

  step = function(me, p)
    me:wander()
    me.energy = me.energy + me:take("grass", 0.5) - p.hunger
    if me.energy <= 0 then return me:die("starved") end
    if me.energy > 20 and me:reproduce() then me.energy = 5 end
  end,
}
