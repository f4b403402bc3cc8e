-- A berry waits to be eaten. The scenario's rules grow it, and say whether it is poisonous.
return species {
  tags = { "food" },
  look = { image = "sprites/berry.svg", color = "#cfe04f", size = 1.2 },
}
