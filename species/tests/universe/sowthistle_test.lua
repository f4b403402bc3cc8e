local field = require("lib.field")

return field.tests {
  field.has("sowthistle", 0, 0),
  {
    name = "does not seed before 5/3 s",
    cast = { { "sowthistle", 400 } },
    ticks = 49,
    runs = 100,
    check = field.counts("sowthistle", 1),
  },
  {
    name = "seeds at 5/3 s with chance 0.2",
    cast = { { "sowthistle", 400 } },
    ticks = 51,
    chance = 0.2,
    runs = 1000,
    check = field.counts("sowthistle", 2),
  },
  {
    name = "has tried three times by 5 s",
    cast = { { "sowthistle", 400 } },
    ticks = 151,
    chance = 0.8 ^ 3,
    runs = 600,
    check = field.counts("sowthistle", 1),
  },
}
