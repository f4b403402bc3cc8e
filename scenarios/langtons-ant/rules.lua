-- Places the ants.
return rules {
  setup = function()
    world.spawn("ant", { at = vec(math.floor(world.size.x / 2), math.floor(world.size.y / 2)) })
    for _ = 2, world.params.ants do
      world.spawn("ant")
    end
  end,
}
