return tests {
  legend = { O = "orange", B = "blue" },
  world = { capacity = 1 },
  params = { radius = 1, wanted = 1 },
  species = { orange = { script = "resident" }, blue = { script = "resident" } },

  { name = "stays beside its own group", given = "O O B B .", expect = "O O B B ." },
  { name = "leaves when its neighbours are all others", given = "O O B O O .", expect = "O O . O O B" },
  { name = "stays when there is nowhere to go", given = "O B", expect = "O B" },
  { name = "picks any empty cell alike", given = "B . . . .", expect = ". . . . B", chance = 1 / 4 },
}
