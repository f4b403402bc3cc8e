-- What organisms do in real time, in the open.
local meadow = {}

local BODY = 50
local BIRTH_DISTANCE = 100
---A parent in a corner has only a quarter of all directions within the walls.
local BIRTH_TRIES = 40

---@param parent Agent
---@return Vec
local function birthplace(parent) return parent.pos + world.random_direction() * BIRTH_DISTANCE end

---Whether the field holds as many animals as could stand side by side in it.
---@return boolean
local function is_full() return world.count("animal") >= world.size.x * world.size.y / (BODY * BODY) end

---@param me Agent
---@param mate Agent
local function breed(me, mate)
  if not (me:is_ready() and mate:is_ready()) or is_full() then return end
  me.bred_at, mate.bred_at = me.age, mate.age
  me:sound("chirp")
  local generation = (me:chance(0.5) and me or mate).generation + 1
  for _ = 1, BIRTH_TRIES do
    local child = me:reproduce { mate = mate, at = birthplace(me), generation = generation }
    if child then return me:log("gave birth to", child) end
  end
end

---The higher initiative attacks, then the higher generation, then either. A plant never does.
---@param me Agent
---@param other Agent
---@return boolean
local function strikes_first(me, other)
  if not other:is("animal") then return true end
  if me.initiative ~= other.initiative then return me.initiative > other.initiative end
  if me.generation ~= other.generation then return me.generation > other.generation end
  return me:chance(0.5)
end

---@param me Agent An animal.
---@param other Agent
function meadow.meet(me, other)
  if other.species == me.species then
    breed(me, other)
  elseif strikes_first(me, other) then
    me:attack(other)
  else
    other:attack(me)
  end
end

---@param other Agent
---@param me Agent
---@return boolean
local function attracts(other, me)
  if other.species == me.species and not other:is_ready() then return false end
  return me:dares(other)
end

---Heads for the animal's own goal, or else for the nearest organism that attracts it.
---@param me Agent
---@param speed number
function meadow.chase(me, speed)
  local target = me:goal() or me:nearby():where(attracts, me):nearest()
  if target then me:move_towards(target, speed * world.time_step) end
end

---Throws an animal a body's width straight away from another.
---@param animal Agent
---@param from Agent
function meadow.throw(animal, from)
  local way = animal.pos == from.pos and world.random_direction() or from:direction(animal)
  animal:move(way * BODY)
end

---A seed that lands on a plant, or outside the walls, is lost.
---@param me Agent
---@param p Params
function meadow.seed(me, p)
  local is_due = me.age > 0 and me.age % math.max(world.to_ticks(p.seed_interval), 1) == 0
  if not (is_due and me:chance(p.seed_chance)) then return end
  local place = birthplace(me)
  local seedling = world.nearby(place, "plant", BODY):count() == 0 and me:reproduce { at = place }
  if seedling then me:log("seeded", seedling) end
end

return meadow
