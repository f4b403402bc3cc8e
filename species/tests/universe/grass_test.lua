local field = require("lib.field")

return field.tests {
  field.has("grass", 0, 0),
  {
    name = "stays where it grows",
    cast = { { "grass", 400 }, { "human", 100 } },
    ticks = 30,
    check = field.ends_at(400),
  },
}
