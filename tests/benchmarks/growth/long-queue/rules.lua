return rules {
  state = { queue = list() },
  setup = function()
    for agent in world.agents():each() do table.insert(world.state.queue, agent) end
  end,
}
