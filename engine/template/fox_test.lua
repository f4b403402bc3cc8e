-- `faunarium test` runs these, each on 20 seeds.
return tests {
  legend = { F = "fox", r = "rabbit" },
  layers = { clover = { initial = 1 } },
  species = { rabbit = {} },
  order = { "-energy" },

  {
    name = "a fox steps towards a rabbit in sight",
    given = "F . r",
    expect = ". F ?",
  },
  {
    name = "a fox eats a rabbit that it reaches",
    given = "F r",
    expect = ". F",
    check = function(t) t.equal(t.the("fox").energy, 30 + t.the("fox"):params().meal - 1) end,
  },
}
