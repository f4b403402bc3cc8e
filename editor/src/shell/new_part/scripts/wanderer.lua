-- NAME wanders and breeds, and needs no food.
-- Change anything, and save: the world runs on with the new rules.
return species {
  -- Or a picture: image = "sprites/fox.svg"
  look = { shape = "circle", color = "COLOR" },
  -- One value for the whole species. Each gets a slider.
  params = { fertility = param(0.01, { min = 0, max = 0.05 }) },
  -- Each one's own fields.
  state = { steps = 0 },
  -- Fields that children inherit.
  genes = { pace = gene(0.5, { min = 0, max = 1, sd = 0.05 }) },

  step = function(me, p)
    if me:chance(me.pace) and me:wander() then me.steps = me.steps + 1 end
    local has_room = world.count(me.species) < 1000
    if has_room and me:chance(p.fertility) then me:reproduce() end
    if me.age > 150 then return me:die("old age") end
  end,
}
