-- A pike eats the minnows that it reaches. When one dies, the best fed are the likeliest to breed.
return species {
  extends = require("fish"),
  look = { shape = "fish", size = 2.6, color = "#ef6f6c" },
  params = { speed = 0.33, agility = 0.15 },
  state = { meals = 0 },

  interact = function(me)
    local prey = me:nearest("minnow", 1)
    if prey and me:kill(prey, "eaten") then me.meals = me.meals + 1 end
  end,
}
