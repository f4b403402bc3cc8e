-- A fun butterfly cheers the whole flock.
return species {
  extends = require("lib.flock.butterfly"),
  look = { color = "#38b6ff" },
  params = { confidence = 1, points = 25, sound = "chime" },
}
