local function clear_the_field()
  for food in world.agents("food"):each() do
    food:die()
  end
end

return tests {
  rules = require("evolution/rules"),
  world = { space = "continuous", size = { 40, 40 } },
  params = { food = 50 },
  species = { berry = { script = "evolution/berry" }, toadstool = { script = "evolution/toadstool" } },

  {
    name = "starts at the most that the field bears, and stays there",
    ticks = 50,
    check = function(t) t.equal({ world.count("berry"), world.count("toadstool") }, { 50, 50 }) end,
  },
  {
    name = "4% of what is missing grows back in a tick",
    setup = clear_the_field,
    check = function(t) t.equal({ world.count("berry"), world.count("toadstool") }, { 2, 2 }) end,
  },
  {
    name = "the key makes berries poisonous",
    press = "s",
    check = function(t) t.equal(world.state.poison, "berry") end,
  },
  {
    name = "a second press swaps back",
    events = { { at = 0, press = "s" }, { at = 2, press = "s" } },
    ticks = 3,
    check = function(t) t.equal(world.state.poison, "toadstool") end,
  },
}
