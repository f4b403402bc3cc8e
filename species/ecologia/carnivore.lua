-- A carnivore rests when it is fed and tired, hunts what it sees, and otherwise roams.
local WELL_FED = 50
local CLOCKWISE = math.pi / 4

---@param animal Agent
local function wound(animal)
  animal.exhaustion = animal.exhaustion + 2
  animal:gain(-30)
end

---@param me Agent
---@param prey Agent
local function fight(me, prey)
  if me.strength > prey.strength + math.random(-3, 6) then
    me:kill(prey, "eaten")
    me:log("ate", prey)
    me:gain(math.floor(prey.energy / 2) + math.floor(4 * me.metabolism * prey.energy / 100))
    me:try_step(me:direction(prey))
  else
    me:log("was beaten off by", prey)
    wound(me)
    wound(prey)
  end
end

---@param me Agent
---@param prey Agent
local function hunt(me, prey)
  me.heading = me:direction(prey)
  while me.moves > 0 do
    if not me:try_step(me.heading) then
      me.heading = me.heading:rotate(CLOCKWISE)
    elseif me:distance(prey) == 1 and me.moves > 0 then
      return fight(me, prey)
    else
      me.heading = me:direction(prey)
    end
  end
end

return species {
  extends = require("lib.ecologia.animal"),
  look = { image = "sprites/carnivore.svg", color = "#d62f1f", size = 1.3 },
  genes = {
    speed = 3,
    metabolism = 18,
    age_limit = 200,
    strength = 11,
    reproductive_energy = 200,
    maturity_age = 30,
    litter = 1,
  },
  state = { energy = 150 },

  methods = {
    act = function(me)
      if me.energy > WELL_FED and me.exhaustion > me.stamina - 2 * me.speed then return end
      local prey = me:nearest("herbivore", me.sight)
      if prey then
        hunt(me, prey)
      else
        me:walk(me.heading)
      end
    end,
  },
}
