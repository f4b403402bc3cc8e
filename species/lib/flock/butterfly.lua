-- A butterfly dances around its swarm, and goes when that does. Each kind has its own taste.
local steering = require("lib.steering")

return species {
  spaces = { "continuous" },
  tags = { "butterfly" },
  look = { shape = "butterfly", size = 1.1 },
  body = { max_speed = 2.5 },
  params = {
    health = param(0, { min = -100, max = 100, doc = "what it does to the health of the bird that eats it" }),
    confidence = param(0, { min = -10, max = 10, doc = "what it does to the flock's confidence" }),
    points = param(0, { min = -100, max = 100, doc = "what it does to the score" }),
    sound = "pop",
  },
  state = { swarm = ref(), home = vec(0, 0, 0) },

  init = function(me) me.home = me.pos end,

  step = function(me)
    if me.swarm and not me.swarm.alive then return me:die("left behind") end
    me:steer(14 * world.random_direction() + 4 * steering.stay_near(me, me.home, 2))
  end,
}
