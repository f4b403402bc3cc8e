-- A fight between two organisms of different kinds.

---@param eater Agent
---@param plant Agent
local function eat(eater, plant)
  eater:kill(plant, "eaten")
  eater:log("ate", plant)
  eater:sound(plant:is_deadly_to(eater) and "sour" or "munch")
  if plant:is_deadly_to(eater) then
    eater:die("poisoned")
    eater:log("was poisoned by", plant)
  else
    plant:nourish(eater)
  end
end

---The stronger wins, and the attacker on a tie. A plant always dies, whether or not its eater does.
---@param attacker Agent
---@param defender Agent
return function(attacker, defender)
  if not defender:is("animal") then return eat(attacker, defender) end
  if defender:evade(attacker) then return end
  attacker:sound("thud")
  if attacker.strength >= defender.strength then
    attacker:kill(defender, "killed")
    attacker:log("killed", defender)
  else
    defender:kill(attacker, "killed")
    attacker:log("died attacking", defender)
  end
end
