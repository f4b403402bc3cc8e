-- A cyber sheep hunts down sosnowski_borch, however far away.
return species {
  extends = require("lib.universe.animal"),
  look = { image = "sprites/cyber_sheep.svg", color = "#3fe0e8" },
  state = { strength = 11, initiative = 4 },
  methods = { goal = function(me) return me:nearest("sosnowski_borch") end },
}
