-- A fox never goes for anything stronger than itself, and stands still if nothing else is left.

---@param cell Cell
---@param me Agent
---@return boolean
local function is_safe(cell, me)
  local other = cell:occupant()
  return not other or me:dares(other)
end

return species {
  extends = require("lib.universe.animal"),
  look = { image = "sprites/fox.svg", color = "#f7902f" },
  state = { strength = 3, initiative = 7 },

  methods = {
    dares = function(me, other) return other.strength <= me.strength end,
    next_cell = function(me) return me:cells():where(is_safe, me):random() end,
  },
}
