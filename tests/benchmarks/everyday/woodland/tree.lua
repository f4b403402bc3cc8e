-- A tree grows less the more that larger ones shade it, dies in deep shade, and scatters seed when grown.
return species {
  params = { reach = 4, growth = 0.5, largest = 10, seeding = 0.2, dispersal = 6 },
  state = { girth = 1 },

  step = function(me, p)
    local shade = 0
    for other in me:nearby("tree", p.reach):each() do
      if other.girth >= me.girth then shade = shade + other.girth / (1 + me:distance(other)) end
    end
    me.girth = me.girth + p.growth * (1 - me.girth / p.largest) / (1 + shade / 10)
    if me:chance(math.min(0.01 + shade / 150, 1)) then
      me:die("shaded")
    elseif me.girth > 3 and me:chance(p.seeding) then
      local throw = vec(world.random_normal(0, p.dispersal), world.random_normal(0, p.dispersal))
      me:reproduce { at = me.pos + throw }
    end
  end,
}
