local field = require("lib.field")

return field.tests {
  field.has("wolf", 9, 5),
  field.walks("wolf", 20),
  {
    name = "heads even for what will kill it",
    cast = { { "wolf", 400 }, { "wolf_berries", 200 }, { "grass", 700 } },
    ticks = 30,
    check = field.ends_at(380),
  },
}
