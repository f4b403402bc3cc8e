-- It only keeps what the ants bring.
return species {
  look = { shape = "circle", color = "#a9744a", size = 6 },
  state = { store = 0 },
}
