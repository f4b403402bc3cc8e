-- NAME stays where it is, and seeds the ground beside it.
-- Change anything, and save: the world runs on with the new rules.
return species {
  look = { shape = "circle", color = "COLOR" },
  params = {
    seeding = param(0.15, { min = 0, max = 0.5, doc = "its chance to seed in a tick" }),
    lifespan = param(100, { min = 10, max = 500, unit = "ticks" }),
  },

  step = function(me, p)
    if me.age > p.lifespan then return me:die("old age") end
    local has_light = me:nearby(me.species, 1):count() < 3
    if has_light and me:chance(p.seeding) then
      local seedling = me:reproduce()
      if seedling then seedling:wander() end
    end
  end,
}
