-- A starling flies with its nearest neighbours, stays over the roost, and flees the falcon.
local steering = require("lib.steering")

return species {
  spaces = { "continuous" },
  update = "simultaneous",
  look = { shape = "bird", color = "#24222b", size = 0.55 },
  body = { max_speed = 18, max_force = 30 },
  params = {
    sight = param(2.6, { min = 0, max = 6, doc = "metres within which it heeds its neighbours" }),
    speed = param(11, { min = 2, max = 18, doc = "metres a second" }),
    cohesion = param(1.6, { min = 0, max = 10, doc = "the weight of keeping with them" }),
    separation = param(14, { min = 0, max = 40, doc = "the weight of not crowding them" }),
    alignment = param(4, { min = 0, max = 10, doc = "the weight of flying their way" }),
    homing = param(9, { min = 0, max = 30, doc = "the weight of staying over the roost" }),
    fear = param(60, { min = 0, max = 200, doc = "the weight of fleeing the falcon" }),
    roost = param(vec(0, 0, 75), { doc = "the place that it circles" }),
  },

  step = function(me, p)
    local flock = me:nearby(me.species, p.sight)
    local together = p.cohesion * steering.cohesion(me, flock) + p.alignment * steering.alignment(me, flock)
    local apart = p.separation * steering.separation(me, flock, 0.7 * p.sight)
    local home = p.homing * steering.stay_near(me, p.roost, 55) + vec(0, 0, (p.roost.z - me.z) / 14 - me.vel.z / 4)
    local away = p.fear * steering.flee(me, me:nearest("falcon", 18), 18)
    me:steer(together + apart + home + away + steering.cruise(me, p.speed))
  end,
}
