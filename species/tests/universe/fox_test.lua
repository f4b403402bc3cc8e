local field = require("lib.field")

return field.tests {
  field.has("fox", 3, 7),
  field.walks("fox", 20),
  {
    name = "passes over something stronger for something further off",
    cast = { { "fox", 400 }, { "sosnowski_borch", 300 }, { "grass", 700 } },
    ticks = 30,
    check = field.ends_at(420),
  },
  {
    name = "heads for something just as strong",
    cast = { { "fox", 400 }, { "grass", 200, strength = 3 }, { "grass", 700 } },
    ticks = 30,
    check = field.ends_at(380),
  },
  {
    name = "stands still if all that is left is stronger",
    cast = { { "fox", 400 }, { "sheep", 100 }, { "wolf_berries", 700 } },
    ticks = 30,
    check = field.ends_at(400),
  },
  {
    name = "dares more once it has grown stronger",
    cast = { { "fox", 400, strength = 6 }, { "human", 100 } },
    ticks = 30,
    check = field.ends_at(380),
  },
  {
    name = "does not head for a stronger fox, even one that is ready to breed",
    cast = { { "fox", 100 }, { "fox", 700, strength = 6 } },
    ticks = 180,
    check = field.ends_at(100),
  },
}
