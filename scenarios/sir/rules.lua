-- Everyone meets everyone alike, so one risk of infection holds for all.
return rules {
  state = { risk = 0 },

  setup = function()
    local people = world.agents("person"):shuffled():list()
    for index = 1, math.min(world.params.first_cases, #people) do
      people[index].health = "infectious"
    end
  end,

  -- Worked out before anyone's turn, so that a new case infects nobody until the next tick.
  before_agents = function()
    local cases = world.agents("person"):where("health", "==", "infectious"):count()
    local rate = world.params.r0 / math.ceil(world.params.duration)
    world.state.risk = cases == 0 and 0 or 1 - math.exp(-rate * cases / world.count("person"))
  end,
}
