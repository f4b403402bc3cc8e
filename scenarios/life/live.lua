-- Only live cells are agents, so no script runs for an empty stretch of the board.
return species {
  spaces = { "grid" },
  look = {
    shape = "square",
    color = function(me) return math.min(me.age / 12, 1) end,
    colors = { "#fff3b0", "#5fd0b0", "#3f7fd0" },
  },

  -- Everyone is counted before anything changes.
  step = function(me)
    for cell in me:cells():each() do
      cell.neighbors = cell.neighbors + 1
    end
  end,

  interact = function(me)
    -- All three parents try each birth. A cell holds one, so only the first succeeds.
    for cell in me:cells():where("neighbors", "==", 3):each() do
      me:reproduce { at = cell }
    end
    local neighbors = me:sense("neighbors")
    if neighbors < 2 or neighbors > 3 then me:die() end
  end,
}
