return species {
  state = { crowd = 0 },
  step = function(me) me.crowd = me:nearby():where("distance", "<", 3):count() end,
}
