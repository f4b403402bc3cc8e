-- The shepherd strolls about.
return species {
  look = { image = "sprites/human.svg", color = "#e69f00" },
  step = function(me) me:wander() end,
}
