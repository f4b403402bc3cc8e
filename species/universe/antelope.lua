-- An antelope is fast, and escapes half its fights.
local board = require("lib.universe.board")
local fight = require("lib.universe.fight")
local meadow = require("lib.universe.meadow")

---On a board it dodges into a free neighbouring cell, whoever began the fight.
---@param me Agent
---@param foe Agent
---@return boolean
local function dodge(me, foe)
  local dodged = me:chance(0.5) and me:wander()
  if dodged then me:log("dodged", foe) end
  return dodged
end

---In real time it leaps away, but only from a stronger attacker.
---@param me Agent
---@param attacker Agent
---@return boolean
local function leap(me, attacker)
  if attacker.strength <= me.strength or not me:chance(0.5) then return false end
  meadow.throw(me, attacker)
  me:log("leapt away from", attacker)
  return true
end

return species {
  extends = require("lib.universe.animal"),
  look = { image = "sprites/antelope.svg", color = "#a8702f" },
  params = { speed = 40 },
  state = { strength = 4, initiative = 4 },

  methods = {
    evade = function(me, attacker)
      if board.is_in_use() then return dodge(me, attacker) end
      return leap(me, attacker)
    end,
    attack = function(me, other)
      if not (board.is_in_use() and dodge(me, other)) then fight(me, other) end
    end,
    next_cell = function(me) return me:cells(2):where("distance", "==", 2):random() end,
  },
}
