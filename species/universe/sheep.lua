-- A sheep has no tricks.
return species {
  extends = require("lib.universe.animal"),
  look = { image = "sprites/sheep.svg", color = "#e4d9c6" },
  state = { strength = 4, initiative = 4 },
}
