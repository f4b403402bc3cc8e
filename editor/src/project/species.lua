-- The species NAME. Change anything, and save: the world runs on with the new rules.
return species {
  -- Or a picture of your own, or a built-in one: image = "sprites/fox.svg"
  look = { shape = "bug", color = "#e69f00" },
  -- One value for the whole species. Each gets a slider.
  params = { fertility = param(0.01, { min = 0, max = 0.05, doc = "chance of a child each tick" }) },
  -- Each agent's own fields.
  state = { steps = 0 },
  -- Fields that children inherit.
  genes = { restlessness = gene(0.5, { min = 0, max = 1, sd = 0.05, doc = "chance of a step each tick" }) },

  step = function(me, p)
    if me:chance(me.restlessness) and me:wander() then me.steps = me.steps + 1 end
    if me:chance(p.fertility) and world.count(me.species) < 1000 then me:reproduce() end
    if me.age > 150 then return me:die("old age") end
  end,
}
