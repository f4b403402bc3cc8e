-- A poisonous butterfly harms the bird that eats it.
return species {
  extends = require("lib.flock.butterfly"),
  look = { color = "#f0306a" },
  params = { health = -25, points = -15, sound = "sour" },
}
