-- Passes the infection along its links, until it recovers for good.
return species {
  look = { shape = "circle", color = "health", colors = { "#56b4e9", "#e69f00", "#009e73" } },
  params = {
    transmission = param(0.2, { min = 0, max = 1, doc = "the chance in a tick of infecting each contact" }),
    recovery = param(0.1, { min = 0, max = 1, doc = "the chance in a tick of recovering" }),
  },
  state = { health = field("susceptible", { choices = { "susceptible", "infectious", "immune" } }) },
  update = "simultaneous",

  step = function(me, p)
    if me.health == "susceptible" then
      local cases = me:linked("contacts"):where("health", "==", "infectious"):count()
      if me:chance(1 - (1 - p.transmission) ^ cases) then me.health = "infectious" end
    elseif me.health == "infectious" and me:chance(p.recovery) then
      me.health = "immune"
    end
  end,
}
