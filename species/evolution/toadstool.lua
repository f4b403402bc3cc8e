-- A toadstool waits to be eaten. The scenario's rules grow it, and say whether it is poisonous.
return species {
  tags = { "food" },
  look = { image = "sprites/toadstool.svg", color = "#d8368a", size = 1.3 },
}
