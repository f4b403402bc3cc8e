local field = require("lib.field")

return field.tests {
  {
    name = "animals 49.9 units apart touch",
    cast = { { "wolf", 400 }, { "sheep", 449.9 } },
    still = true,
    check = field.survivors(1),
  },
  {
    name = "animals 50.1 units apart do not",
    cast = { { "wolf", 400 }, { "sheep", 450.1 } },
    still = true,
    check = field.survivors(1, 2),
  },
  {
    name = "an animal reaches a plant 49.9 units away, and not one 50.1 away",
    cast = { { "wolf", 400 }, { "grass", 449.9 }, { "grass", 349.9 } },
    still = true,
    check = field.survivors(1, 3),
  },
  {
    name = "the stronger wins, though it is the defender",
    cast = { { "wolf", 400 }, { "sheep", 440, strength = 10 } },
    check = field.survivors(2),
  },
  {
    name = "the higher initiative attacks, and so wins a tie",
    cast = { { "wolf", 400 }, { "sheep", 440, strength = 9 } },
    check = field.survivors(1),
  },
  {
    name = "initiative counts before generation",
    cast = { { "wolf", 400 }, { "sheep", 440, strength = 9, generation = 3 } },
    check = field.survivors(1),
  },
  {
    name = "with equal initiative, the higher generation attacks",
    cast = { { "human", 400 }, { "sheep", 440, strength = 5, generation = 1 } },
    check = field.survivors(2),
  },
  {
    name = "time lived does not count, so a coin decides within a generation",
    cast = { { "human", 400 }, { "sheep", 440, strength = 5, after = 3 } },
    ticks = 4,
    chance = 0.5,
    check = field.survivors(1),
  },
  {
    name = "the coin does not favour whoever moves first",
    cast = { { "human", 400 }, { "sheep", 440, strength = 5 } },
    order = "species",
    chance = 0.5,
    check = field.survivors(1),
  },
  {
    name = "an animal attacks a plant, whatever their initiatives and generations",
    cast = { { "sheep", 400, initiative = 0, strength = 0 }, { "grass", 440, initiative = 9, generation = 2 } },
    check = field.survivors(1),
  },
}
