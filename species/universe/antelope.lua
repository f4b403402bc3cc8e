-- An antelope is fast, and escapes half its fights, whoever begins them.
local board = require("lib.universe.board")
local fight = require("lib.universe.fight")
local meadow = require("lib.universe.meadow")

---On a board it dodges into a free neighbouring cell.
---@param me Agent
---@param foe Agent
---@return boolean
local function dodge(me, foe)
  local dodged = me:chance(0.5) and me:wander()
  if dodged then me:log("dodged", foe) end
  return dodged
end

---In real time it leaps away, but only from a stronger animal.
---@param me Agent
---@param foe Agent
---@return boolean
local function leap(me, foe)
  if not (foe:is("animal") and foe.strength > me.strength and me:chance(0.5)) then return false end
  meadow.throw(me, foe)
  me:log("leapt away from", foe)
  return true
end

return species {
  extends = require("lib.universe.animal"),
  look = { image = "sprites/antelope.svg", color = "#a8702f" },
  params = { speed = 40 },
  state = { strength = 4, initiative = 4 },

  methods = {
    evade = function(me, foe)
      if board.is_in_use() then return dodge(me, foe) end
      return leap(me, foe)
    end,
    attack = function(me, other)
      if not me:evade(other) then fight(me, other) end
    end,
    next_cell = function(me) return me:cells(2):where("distance", "==", 2):random() end,
  },
}
