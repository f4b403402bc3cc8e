-- A seller has a fresh stock each day.
return species {
  params = { catch = 200 },
  state = { quality = 1, stock = 0 },

  step = function(me, p) me.stock = p.catch end,
}
