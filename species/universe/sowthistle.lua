-- Sowthistle tries to seed three times as often as other plants.
return species {
  extends = require("lib.universe.plant"),
  look = { image = "sprites/sowthistle.svg", color = "#ffd23f" },
  params = { seed_interval = 5 / 3, seed_chance = 0.2, board_tries = 3 },
}
