-- Each of a new generation has a parent that is picked from a list by its fitness.
return rules {
  after_tick = function()
    local parents = world.agents("a"):list()
    for _ = 1, #parents do
      world.pick(parents, "fitness"):reproduce()
    end
    for _, parent in ipairs(parents) do
      parent:die()
    end
  end,
}
