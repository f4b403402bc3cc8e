-- It takes the mean heading of its neighbourhood, with an error.
return species {
  spaces = { "continuous" },
  update = "simultaneous",
  look = {
    shape = "triangle",
    size = 0.3,
    turn = "rotate",
    color = function(me) return me.heading:angle() / (2 * math.pi) % 1 end,
    -- The scale ends as it begins, since headings go round.
    colors = { "#ffd23f", "#5fd0a0", "#5f9fff", "#f06a9b", "#ffd23f" },
  },
  state = { heading = vec(1, 0) },

  step = function(me)
    local p = world.params
    local mean = me:nearby("particle", p.radius):including_self():mean("heading")
    me.heading = vec(1, 0):rotate(mean:angle() + p.noise * (math.random() - 0.5))
    me:move(me.heading * p.speed)
  end,
}
