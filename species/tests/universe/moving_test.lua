local field = require("lib.field")

return field.tests {
  {
    name = "an animal heads straight for the nearest organism",
    cast = { { "sheep", 400 }, { "grass", 520, 460 }, { "grass", 190 } },
    ticks = 30,
    check = field.ends_at(412, 316),
  },
  {
    name = "it heads for an animal as it does for a plant",
    cast = { { "sheep", 400 }, { "human", 200 }, { "grass", 700 } },
    ticks = 30,
    check = field.ends_at(380),
  },
  {
    name = "it sees from corner to corner",
    cast = { { "sheep", 0, 0 }, { "grass", 796, 597 } },
    ticks = 30,
    check = field.ends_at(16, 12),
  },
  {
    name = "it chooses anew each tick",
    cast = { { "sheep", 400 }, { "grass", 700 }, { "grass", 300, after = 15 } },
    ticks = 30,
    check = field.ends_at(400),
  },
  {
    name = "alone, it stands still",
    cast = { { "sheep", 400 } },
    ticks = 30,
    check = field.ends_at(400),
  },
  {
    name = "it ignores one of its kind that is not ready to breed",
    cast = { { "sheep", 400 }, { "sheep", 300 }, { "grass", 700 } },
    ticks = 30,
    check = field.ends_at(420),
  },
  {
    name = "it heads for one of its kind that is ready, even if it is not ready itself",
    cast = { { "sheep", 100 }, { "sheep", 700, after = 160 } },
    ticks = 190,
    check = function(t)
      t.near(field.who(1).x, 100)
      t.near(field.who(2).x, 680, 1e-6)
    end,
  },
}
