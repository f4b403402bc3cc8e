-- Each step goes in a new direction, whatever the last one was.
return species {
  spaces = { "continuous" },
  look = {
    size = 0.8,
    color = function(me) return math.min(math.sqrt(me.squared_displacement) / 40, 1) end,
    colors = { "#fff3b0", "#f08a4b", "#c04b9b", "#5f7fe0" },
  },
  state = { displacement = vec(0, 0), squared_displacement = 0 },

  step = function(me)
    local step = world.random_direction() * world.params.stride + vec(world.params.drift, 0)
    me:move(step)
    me.displacement = me.displacement + step
    me.squared_displacement = me.displacement:dot(me.displacement)
  end,
}
