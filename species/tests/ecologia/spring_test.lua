-- What a spring does to the grass round it is tested with the scenario's rules.
local fixtures = require("fixtures")

return fixtures.tests {
  { name = "stays where it is for good", given = ". ~ .", ticks = 300, runs = 1, expect = ". ~ ." },
  {
    name = "has full grass on its own tile only",
    given = ". ~ .",
    check = function(t)
      t.equal(t.the("spring"):sense("grass"), 100)
      t.equal(world.cells():sum("grass"), 100)
    end,
  },
  { name = "lets no animal onto its tile", given = "H ~ C", ticks = 5, expect = "H ~ C" },
  {
    name = "is not hunted",
    legend = { C = { state = { heading = vec(-1, 0) } } },
    given = ". . . C . ~",
    expect = "C . . . . ~",
  },
  { name = "is not feared", layers = { grass = { initial = 100 } }, given = ". . H ~", expect = ". . H ~" },
}
