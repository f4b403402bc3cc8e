local field = require("lib.field")

return field.tests {
  field.has("cyber_sheep", 11, 4),
  field.walks("cyber_sheep", 20),
  {
    name = "heads for borch across the field before anything nearer",
    cast = { { "cyber_sheep", 100 }, { "grass", 30 }, { "sosnowski_borch", 790 } },
    ticks = 30,
    check = field.ends_at(120),
  },
  {
    name = "heads for the nearest borch",
    cast = { { "cyber_sheep", 400 }, { "sosnowski_borch", 700 }, { "sosnowski_borch", 200 } },
    ticks = 30,
    check = field.ends_at(380),
  },
  {
    name = "eats borch unharmed, whatever its own strength",
    cast = { { "cyber_sheep", 400, strength = 1 }, { "sosnowski_borch", 440 } },
    check = field.survivors(1),
  },
}
