-- Those whom no team has wanted for a long time leave the field.
return species {
  params = { patience = 40 },
  state = { idle = 0, in_team = false },

  step = function(me, p)
    me.idle = me.idle + 1
    if me.idle > p.patience then me:die("retired") end
  end,
}
