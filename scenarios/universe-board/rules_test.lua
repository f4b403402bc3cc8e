return tests {
  rules = require("rules"),
  world = { capacity = 1 },
  order = { "-initiative", "-age" },
  legend = { H = "human", W = "wolf" },
  species = { human = { script = "universe/human" }, wolf = { script = "universe/wolf" } },

  {
    name = "Enter passes a turn: the human stays, and the rest act",
    given = "H . . W",
    press = "enter",
    expect = "H . W .",
  },
  { name = "with no window, nobody waits", given = "H .", ticks = 5, check = function(t) t.equal(world.tick, 5) end },
  { name = "turns go on without the human", given = "H . W", press = "q", expect = ". W ." },
}
