-- A healthy butterfly restores the bird that eats it.
return species {
  extends = require("lib.flock.butterfly"),
  look = { color = "#ffd92e" },
  params = { health = 35, confidence = 0.2, points = 10 },
}
