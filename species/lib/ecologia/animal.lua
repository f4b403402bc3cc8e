-- What Ecologia's herbivores and carnivores share: genes, ageing, birth and steps.
local MOST_FAILURES = 13
local BIRTH_DRAWS = 11

---A whole number that mutates up or down by `step`, as often as the mutation rate says.
---@param default integer
---@param step integer
---@param doc string
---@return table
local function trait(default, step, doc)
  return gene(default, { whole = true, min = 0, step = step, rate = "mutation_rate", doc = doc })
end

---@param me Agent
local function begin_life(me)
  me.timer = me.gestation
  me.heading = world.random_step()
end

---@param me Agent
---@return Cell?
local function free_tile(me)
  for _ = 1, BIRTH_DRAWS do
    local tile = me:cell(world.random_step())
    if tile and tile:has_room() then return tile end
  end
end

---Unless energy is conserved, the parent pays for one child only, and nothing if one finds no tile.
---@param me Agent
local function give_birth(me)
  local share, children = math.floor(me.energy / (me.litter + 1)), 0
  while children < me.litter do
    local tile = free_tile(me)
    if not tile then break end
    local child = me:reproduce { at = tile }
    child.energy, children = 0, children + 1
    child:gain(share)
  end
  local is_conserved = world.params.conserve_energy
  if children == me.litter or (is_conserved and children > 0) then
    me.timer = me.gestation
    me:gain(-share * (is_conserved and children or 1))
  end
end

return species {
  spaces = { "grid" },
  tags = { "animal" },
  genes = {
    mutation_rate = gene(0, { whole = true, min = 0, max = 100, percent = true, unit = "%", doc = "for each gene" }),
    speed = trait(2, 1, "moves a turn"),
    stamina = trait(10, 1, "the most exhaustion with which it can step"),
    sight = trait(4, 1, "tiles in every direction"),
    metabolism = trait(10, 1, "how much it gets from food"),
    age_limit = trait(150, 10, "the age at which it dies"),
    strength = trait(10, 1, "in a fight"),
    reproductive_energy = trait(120, 10, "energy that it needs to give birth"),
    maturity_age = trait(15, 1, "the age from which it can give birth"),
    gestation = trait(10, 1, "updates between births"),
    litter = trait(2, 1, "offspring in one birth"),
  },
  state = { energy = 100, exhaustion = 0, timer = 0, heading = vec(0, 0), moves = 0, failures = 0 },

  methods = {
    -- Gains energy, or loses it, and dies at once with none.
    gain = function(me, energy)
      me.energy = me.energy + energy
      if me.energy <= 0 then
        me.moves = 0
        me:die("starved")
      end
    end,

    -- After too many failures, a try counts as made though the animal stays put.
    try_step = function(me, direction)
      if me.failures >= MOST_FAILURES then
        me.moves = me.moves - 1
      elseif me.moves > 0 and me.exhaustion <= me.stamina and me:move(direction) then
        me.moves, me.exhaustion = me.moves - 1, me.exhaustion + 1
        me:gain(-1)
      else
        me.failures = me.failures + 1
        return false
      end
      return true
    end,

    -- Spends all moves going straight on, and draws a new direction when blocked.
    walk = function(me, direction)
      me.heading = direction
      while me.moves > 0 do
        if not me:try_step(me.heading) then me.heading = world.random_step() end
      end
    end,
  },

  init = begin_life,
  born = begin_life,

  step = function(me)
    local age = me.age + 1
    me.exhaustion, me.timer = math.max(me.exhaustion - 1, 0), math.max(me.timer - 1, 0)
    if age >= me.age_limit then return me:die("old age") end
    me:gain(-1)
    local is_fertile = age >= me.maturity_age and me.timer == 0 and me.energy >= me.reproductive_energy
    if me.alive and is_fertile and me:chance(1 / 3) then give_birth(me) end
    me.moves, me.failures = me.speed, 0
    if me.alive then me:act() end
  end,
}
