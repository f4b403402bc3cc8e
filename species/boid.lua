-- A boid flies towards the birds in sight, matches their heading, and keeps clear of the closest.
return species {
  look = { shape = "bird", color = "#8ecae6", size = 2 },
  params = { sight = 15, gap = 1, cohesion = 0.03, separation = 0.015, alignment = 0.05 },

  step = function(me, p)
    local flock = me:nearby(me.species, p.sight)
    local gather = p.cohesion * flock:sum("offset")
    local avoid = -p.separation * flock:where("distance", "<", p.gap):sum("offset")
    local match = p.alignment * flock:sum("vel")
    me.vel = (me.vel + (gather + avoid + match) / math.max(flock:count(), 1)):unit()
    me:move(me.vel)
  end,
}
