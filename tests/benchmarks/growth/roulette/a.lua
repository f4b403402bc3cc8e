return species {
  state = { fitness = 1 },
  born = function(me, parent) me.fitness = parent.fitness * (0.9 + 0.2 * math.random()) end,
}
