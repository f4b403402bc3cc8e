-- A herbivore flees from carnivores, leaves poor grass for better, and grazes.
local POOR_GRASS = 20

---Unless energy is conserved, it gains in full however little grass there is.
---@param me Agent
local function graze(me)
  if me.moves <= 0 or me.exhaustion >= me.stamina or me:sense("grass") == 0 then return end
  local meal = math.floor(me.metabolism / 3)
  local eaten = me:take("grass", 2 * meal)
  me:gain(world.params.conserve_energy and math.floor(eaten / 2) or meal)
end

---@param me Agent
local function seek_grass(me)
  local direction = world.random_step()
  for tile in me:cells(me.sight):where("grass", ">", me:sense("grass")):first_steps():shuffled():each() do
    direction = me:direction(tile)
    if me:try_step(direction) then return graze(me) end
  end
  me:walk(direction)
end

return species {
  extends = require("lib.ecologia.animal"),
  look = { image = "sprites/herbivore.svg", color = "#fbe3bd", size = 1.1 },

  methods = {
    act = function(me)
      local threat = me:nearest("carnivore", me.sight)
      if threat then
        me:walk(-me:direction(threat))
      elseif me:sense("grass") < POOR_GRASS and me.exhaustion < me.stamina - me.speed then
        seek_grass(me)
      else
        graze(me)
      end
    end,
  },
}
