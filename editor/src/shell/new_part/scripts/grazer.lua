-- NAME wanders and eats FOOD. It breeds when it is well fed, and may starve.
-- Change anything, and save: the world runs on with the new rules.
return species {
  look = { shape = "circle", color = "COLOR" },
  params = {
    bite = param(0.3, { min = 0, max = 1, doc = "the most that it eats in a tick" }),
    hunger = param(0.1, { min = 0, max = 0.5, doc = "the energy that it uses in a tick" }),
  },
  state = { energy = 2 },

  step = function(me, p)
    me:wander()
    me.energy = me.energy + me:take("FOOD", p.bite) - p.hunger
    if me.energy <= 0 then return me:die("starved") end
    if me.energy > 4 and me:reproduce() then me.energy = 2 end
  end,
}
