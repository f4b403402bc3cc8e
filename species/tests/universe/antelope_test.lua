local field = require("lib.field")

return field.tests {
  field.has("antelope", 4, 4),
  field.walks("antelope", 40),
  {
    name = "leaps 50 units from a stronger attacker half the time",
    cast = { { "antelope", 424, 332 }, { "wolf", 400 } },
    still = true,
    chance = 0.5,
    check = function(t)
      if field.who(1).alive then field.ends_at(454, 372)(t) end
      return field.who(1).alive
    end,
  },
  {
    name = "does not leap from an attacker that is just as strong",
    cast = { { "antelope", 440 }, { "wolf", 400, strength = 4 } },
    check = field.survivors(2),
  },
  {
    name = "leaps half the time from a stronger animal that it attacks",
    cast = { { "antelope", 440, generation = 1 }, { "cyber_sheep", 400 } },
    chance = 0.5,
    check = field.survivors(1, 2),
  },
  {
    name = "does not leap from a plant",
    cast = { { "antelope", 440 }, { "wolf_berries", 400 } },
    check = field.survivors(),
  },
}
