-- Each counts the vacant cells that it can afford, and moves to the best of them.
return species {
  state = { budget = 0, choices = 0 },
  init = function(me) me.budget = math.random() end,
  step = function(me)
    local homes = world.cells():vacant():where("rent", "<=", me.budget)
    me.choices = homes:count()
    local best = homes:max_by("quality")
    if best then me:move_to(best) end
  end,
}
