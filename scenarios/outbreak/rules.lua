return rules {
  setup = function()
    for person in world.agents("person"):sample(math.round(world.params.first_cases)):each() do
      person:fall_ill()
    end
  end,
}
