-- A wolf is strong, and quick to strike.
return species {
  extends = require("lib.universe.animal"),
  look = { image = "sprites/wolf.svg", color = "#7d889c" },
  state = { strength = 9, initiative = 5 },
}
