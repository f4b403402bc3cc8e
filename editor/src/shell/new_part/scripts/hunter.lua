-- NAME hunts FOOD. It breeds when it is well fed, and may starve.
-- Change anything, and save: the world runs on with the new rules.
return species {
  look = { shape = "circle", color = "COLOR" },
  params = {
    skill = param(0.15, { min = 0, max = 1, doc = "its chance to catch what is next to it" }),
    sight = param(2, { min = 1, max = 10 }),
    hunger = param(0.1, { min = 0, max = 0.5, doc = "the energy that it uses in a tick" }),
  },
  state = { energy = 10 },

  step = function(me, p)
    local prey = me:nearest("FOOD", p.sight)
    -- Two that hunt side by side scare the prey away.
    local is_alone = not me:nearest(me.species, 2)
    if prey and is_alone then
      me:move_towards(prey)
      local is_caught = me:distance(prey) <= 1 and me:chance(p.skill)
      if is_caught and me:kill(prey, "eaten") then me.energy = me.energy + 2 end
    else
      me:wander()
    end
    me.energy = me.energy - p.hunger
    if me.energy <= 0 then return me:die("starved") end
    if me.energy > 20 and me:reproduce() then me.energy = 10 end
  end,
}
