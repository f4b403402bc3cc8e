-- After so many rounds a new generation takes over, with parents drawn in proportion to their payoffs.
return rules {
  state = { meetings = 0, gifts = 0 },

  after_tick = function()
    if (world.tick + 1) % world.params.rounds ~= 0 then return end
    local parents = world.agents("player"):list()
    for _ = 1, #parents do
      world.pick(parents, "payoff"):reproduce()
    end
    for _, parent in ipairs(parents) do
      parent:die()
    end
  end,

  functions = {
    share_helped = function() return world.state.gifts / world.state.meetings end,
  },
}
