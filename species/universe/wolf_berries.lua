-- Wolf berries are stronger than almost any eater.
return species {
  extends = require("lib.universe.plant"),
  look = { image = "sprites/wolf_berries.svg", color = "#8e52cc" },
  state = { strength = 99 },
}
