-- Substrate and product only diffuse.
return species {
  step = function(me) me:wander() end,
}
