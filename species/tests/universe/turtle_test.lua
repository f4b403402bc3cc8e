local field = require("lib.field")

return field.tests {
  field.has("turtle", 2, 1),
  field.walks("turtle", 5),
  {
    name = "pushes an attacker of strength 4 straight back by 50, and nobody dies",
    cast = { { "sheep", 424, 332 }, { "turtle", 400 } },
    still = true,
    check = function(t)
      field.ends_at(454, 372)(t)
      t.equal(t.the("turtle").pos, vec(400, 300))
    end,
  },
  {
    name = "does not block an attacker of strength 5",
    cast = { { "sheep", 440, strength = 5 }, { "turtle", 400 } },
    check = field.survivors(1),
  },
  {
    name = "blocks a weak attacker even when it could beat it",
    cast = { { "sheep", 440 }, { "turtle", 400, strength = 8 } },
    check = field.survivors(1, 2),
  },
  {
    name = "pushes off an attacker on the very same spot",
    cast = { { "sheep", 400 }, { "turtle", 400 } },
    still = true,
    check = function(t) t.near(t.the("sheep"):distance(t.the("turtle")), 50, 1e-6) end,
  },
  {
    name = "has no shell when it is the attacker",
    cast = { { "sheep", 440 }, { "turtle", 400, initiative = 9 } },
    check = field.survivors(1),
  },
}
