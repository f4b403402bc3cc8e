-- Measures the city as it stands.
return rules {
  functions = {
    happy_share = function()
      local happy = 0
      for resident in world.agents():each() do
        if resident:is_happy() then happy = happy + 1 end
      end
      return happy / world.count()
    end,
  },
}
