local field = require("lib.field")

return field.tests {
  field.has("wolf_berries", 99, 0),
  {
    name = "kill an eater of strength 98, and die too",
    cast = { { "wolf", 400, strength = 98 }, { "wolf_berries", 440 } },
    check = field.survivors(),
  },
  {
    name = "do not harm an eater of strength 99",
    cast = { { "wolf", 400, strength = 99 }, { "wolf_berries", 440 } },
    check = field.survivors(1),
  },
  {
    name = "poison only one of two that touch them",
    cast = { { "sheep", 360 }, { "wolf_berries", 400 }, { "sheep", 440 } },
    check = field.counts("sheep", 1),
  },
}
