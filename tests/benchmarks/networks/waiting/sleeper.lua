return species {
  params = { waits = true },
  init = function(me, p)
    if p.waits then me:after(1e9 + math.random(), "wake") end
  end,
  methods = { wake = function(me) me:die() end },
}
