-- Guarana makes its eater stronger, for good.
return species {
  extends = require("lib.universe.plant"),
  look = { image = "sprites/guarana.svg", color = "#e0393e" },
  params = { gift = param(3, { min = 0, max = 20, doc = "strength that its eater gains" }) },
  methods = { nourish = function(me, eater) eater.strength = eater.strength + me:params().gift end },
}
