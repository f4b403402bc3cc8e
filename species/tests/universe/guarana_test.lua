local field = require("lib.field")

return field.tests {
  field.has("guarana", 0, 0),
  {
    name = "gives its eater 3 strength, once and for good",
    cast = { { "sheep", 400 }, { "guarana", 440 } },
    ticks = 600,
    runs = 2,
    check = function(t) t.equal(t.the("sheep").strength, 7) end,
  },
  {
    name = "gives 3 for each plant",
    cast = { { "sheep", 400 }, { "guarana", 440 }, { "guarana", 360 } },
    check = function(t) t.equal(t.the("sheep").strength, 10) end,
  },
  {
    name = "feeds only one of two that touch it",
    cast = { { "sheep", 360 }, { "guarana", 400 }, { "sheep", 440 } },
    check = function(t) t.equal(world.agents("sheep"):sum("strength"), 11) end,
  },
}
