-- What all of Universe's animals share. Each kind replaces the methods in which it differs.
local board = require("lib.universe.board")
local meadow = require("lib.universe.meadow")
local fight = require("lib.universe.fight")

return species {
  spaces = { "continuous", "grid", "hex" },
  tags = { "animal" },
  body = { radius = 25 },
  params = {
    speed = param(20, { min = 0, max = 200, doc = "units a second" }),
    rest = param(5, { min = 0, max = 60, doc = "seconds until it is ready to breed again" }),
  },
  state = { strength = 0, initiative = 0, bred_at = 0 },

  methods = {
    is_ready = function(me) return board.is_in_use() or me.age - me.bred_at >= world.to_ticks(me:params().rest) end,
    attack = fight,
    -- Whether it gets out of being attacked.
    evade = function() return false end,
    -- Whether it will head for an organism.
    dares = function() return true end,
    -- What it wants more than whatever is nearest.
    goal = function() return nil end,
    -- Where it goes on a board, if anywhere.
    next_cell = function(me)
      local goal = me:goal()
      return goal and me:cell(me:direction(goal)) or me:cells():random()
    end,
  },

  step = function(me, p)
    if board.is_in_use() then
      board.enter(me, me:next_cell())
    else
      meadow.chase(me, p.speed)
    end
  end,

  touch = meadow.meet,
}
