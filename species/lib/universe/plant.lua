-- What all of Universe's plants share.
local board = require("lib.universe.board")
local meadow = require("lib.universe.meadow")

return species {
  spaces = { "continuous", "grid", "hex" },
  look = { turn = "none" },
  tags = { "plant" },
  body = { radius = 25 },
  params = {
    seed_interval = param(5, { min = 0, max = 60, doc = "seconds between its tries to seed" }),
    seed_chance = param(0.5, { min = 0, max = 1, doc = "chance that a try succeeds" }),
    board_tries = param(1, { min = 0, max = 8, doc = "on a board: tries to seed in each turn" }),
    board_chance = param(0.03, { min = 0, max = 1, doc = "on a board: chance that a try succeeds" }),
  },
  state = { strength = 0, initiative = 0 },

  methods = {
    is_deadly_to = function(me, eater) return me.strength > eater.strength end,
    -- What it does for an eater that survives it.
    nourish = function() end,
    seed = function(me, p)
      if board.is_in_use() then
        board.seed(me, p)
      else
        meadow.seed(me, p)
      end
    end,
  },

  step = function(me, p) me:seed(p) end,
}
