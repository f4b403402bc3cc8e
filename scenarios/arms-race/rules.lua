-- Each fish that dies is replaced somewhere else, so the numbers stay as they began and only the brains change.
return rules {
  state = { minnows = 0, catch_rate = 0 },

  before_tick = function() world.state.minnows = world.count("minnow") end,

  after_tick = function()
    local eaten = world.state.minnows - world.count("minnow")
    world.state.catch_rate = 0.99 * world.state.catch_rate + 0.01 * eaten
    if not world.params.breeding then return end

    for _ = 1, eaten do
      local parent = world.agents("minnow"):random()
      if parent then parent:reproduce { at = world.random_place() } end
    end
    for _, pike in ipairs(world.agents("pike"):list()) do
      if pike:chance(1 / 80) then
        local parent = world.agents("pike"):random("meals") or pike
        parent:reproduce { at = world.random_place() }
        pike:die("old age")
      end
    end
  end,
}
