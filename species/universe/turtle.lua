-- A turtle is slow, and its shell turns a weak attacker away.
local board = require("lib.universe.board")
local meadow = require("lib.universe.meadow")

return species {
  extends = require("lib.universe.animal"),
  look = { image = "sprites/turtle.svg", color = "#2a9d8f" },
  params = { speed = 5, shell = param(5, { min = 0, max = 20, doc = "the least strength that gets through" }) },
  state = { strength = 2, initiative = 1 },

  methods = {
    evade = function(me, attacker)
      if attacker.strength >= me:params().shell then return false end
      if not board.is_in_use() then meadow.throw(attacker, me) end
      me:log("blocked", attacker)
      return true
    end,
    next_cell = function(me) return me:chance(0.25) and me:cells():random() or nil end,
  },
}
