-- A falcon picks a starling, and stoops at it until it has caught it or tires of it.
local steering = require("lib.steering")

return species {
  spaces = { "continuous" },
  look = { shape = "bird", color = "#b5622d", size = 2.2 },
  body = { max_speed = 30, max_force = 22 },
  params = {
    speed = param(24, { min = 5, max = 30, doc = "metres a second" }),
    patience = param(6, { min = 1, max = 30, doc = "seconds that it keeps after one starling" }),
  },
  state = { prey = ref() },

  step = function(me, p)
    if me.age % world.to_ticks(p.patience) == 0 or not (me.prey and me.prey.alive) then
      me.prey = world.agents("starling"):random()
    end
    me:steer(2 * steering.seek(me, me.prey, p.speed) + 4 * steering.avoid_ground(me, 25, 1))
    local caught = me:nearest("starling", 0.5)
    if caught and me:kill(caught, "caught") then
      me:log("caught", caught)
      me:sound("cry")
    end
  end,

  display = function() world.loop_sound("wind", 0.3, 0.7) end,
}
