-- What a minnow and a pike share: each sees the nearest of the other kind, and its brain steers it.
local brain = require("lib.brain")

---@param me Agent
local function face_anywhere(me) me.vel = 0.1 * world.random_direction() end

return species {
  extends = brain {
    inputs = { "other ahead", "other on the right", "it swims my way", "it swims right" },
    hidden = { 3 },
    outputs = { "turn right", "hurry" },
    rate = "mutation",
  },
  spaces = { "continuous" },
  params = {
    mutation = param(0.1, { min = 0, max = 1, doc = "the chance that each weight changes at a birth" }),
    sight = param(8, { min = 1, max = 20, doc = "how far it sees" }),
    speed = param(0.3, { min = 0.05, max = 1, doc = "the furthest that it swims in a tick" }),
    agility = param(0.4, { min = 0, max = 1, doc = "its sharpest turn in a tick, in radians" }),
  },

  init = face_anywhere,
  born = face_anywhere,

  step = function(me, p)
    local heading, other = me.vel:angle(), me:nearest(me:is("pike") and "minnow" or "pike", p.sight)
    local way = other and me:offset(other):unit():rotate(-heading) or vec(0, 0)
    local course = other and other.vel:unit():rotate(-heading) or vec(0, 0)
    local turn, hurry = me:think { way.x, way.y, course.x, course.y }
    me.vel = vec(p.speed * (0.6 + 0.4 * hurry), 0):rotate(heading + p.agility * turn)
    me:move(me.vel)
  end,
}
