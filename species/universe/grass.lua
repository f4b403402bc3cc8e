-- Grass only grows, and is eaten.
return species {
  extends = require("lib.universe.plant"),
  look = { image = "sprites/grass.svg", color = "#7fd04f" },
}
