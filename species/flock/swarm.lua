-- A swarm is the unseen middle of some butterflies of one kind. It goes when they are nearly all eaten.
local RADIUS = 7
local FEWEST = 4

return species {
  spaces = { "continuous" },
  look = { size = function() return 0 end },
  params = { butterflies = param(44, { min = FEWEST, max = 200, doc = "in a new swarm" }) },
  state = { kind = "healthy", is_filled = false },

  methods = {
    -- Not in `init`, which runs before its kind is set.
    fill = function(me)
      for _ = 1, me:params().butterflies do
        local way = world.random_direction() * RADIUS * math.random() ^ 0.4
        world.spawn(me.kind, { at = me.pos + vec(way.x, way.y, way.z / 2), swarm = me })
      end
      me.is_filled = true
    end,
  },

  step = function(me)
    if not me.is_filled then me:fill() end
    if me:nearby(me.kind, 3 * RADIUS):where("swarm", "==", me):count() < FEWEST then me:die("eaten") end
  end,
}
