local field = require("lib.field")

return field.tests {
  field.has("sosnowski_borch", 10, 0),
  {
    name = "kills its eater, whatever its strength, and dies too",
    cast = { { "wolf", 400, strength = 1000 }, { "sosnowski_borch", 440 } },
    check = field.survivors(),
  },
  {
    name = "does no harm without touching",
    cast = { { "wolf", 400 }, { "sosnowski_borch", 451 } },
    still = true,
    ticks = 30,
    check = field.survivors(1, 2),
  },
}
