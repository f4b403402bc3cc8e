-- What the leader and its birds share: a body, and care for trees and the ground.
local steering = require("lib.steering")

local MARGIN = 0.25

return species {
  spaces = { "continuous" },
  tags = { "flier" },
  body = { radius = 0.8, max_speed = 28, max_force = 34 },
  params = {
    speed = param(17, { min = 5, max = 28, doc = "metres a second, when it has no reason to hurry" }),
    avoid_ground = param(9, { min = 0, max = 30, doc = "the weight of keeping off the ground" }),
    avoid_trees = param(9, { min = 0, max = 30, doc = "the weight of keeping clear of trees" }),
  },

  methods = {
    -- Flies for one tick under a force, and under those that keep it from crashing.
    fly = function(me, force)
      local p = me:params()
      local ground = p.avoid_ground * steering.avoid_ground(me, 2.5, 0.6)
      me:steer(force + ground + p.avoid_trees * steering.avoid_trees(me, 3, 0.5))
      me:keep_out()
    end,
    keep_out = function(me) return steering.keep_out(me, MARGIN) end,
  },
}
