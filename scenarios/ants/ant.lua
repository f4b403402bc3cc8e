-- It searches by smell, and carries food straight home, marking the way.
local REACH, SPREAD, FAINTEST, NEST_RADIUS = 3, math.pi / 5, 0.05, 3

---The pheromone a little way off, at an angle to its heading.
---@param me Agent
---@param angle number
---@return number
local function smell(me, angle)
  local cell = me:cell(me.heading:rotate(angle) * REACH)
  return cell and cell.pheromone > FAINTEST and cell.pheromone or 0
end

---@param me Agent
local function search(me)
  local left, ahead, right = smell(me, -SPREAD), smell(me, 0), smell(me, SPREAD)
  if math.max(left, right) > ahead then me.heading = me.heading:rotate(right > left and SPREAD or -SPREAD) end
  if me:sense("food") >= 1 then
    me:take("food", 1)
    me.laden = true
  end
end

---@param me Agent
local function carry(me)
  local nest = me:nearest("nest")
  if not nest then return end
  me:deposit("pheromone", world.params.scent)
  me.heading = me:direction(nest)
  if me:distance(nest) < NEST_RADIUS then
    nest.store = nest.store + 1
    -- Facing back the way it came puts it on its own trail.
    me.laden, me.heading = false, -me.heading
  end
end

return species {
  spaces = { "continuous" },
  look = {
    shape = "bug",
    size = 1.8,
    turn = "rotate",
    color = function(me) return me.laden and "#c8f56a" or "#f0a070" end,
    legend = { laden = "#c8f56a", searching = "#f0a070" },
  },
  state = { heading = vec(1, 0), laden = false },

  step = function(me)
    if me.laden then
      carry(me)
    else
      search(me)
    end
    me.heading = me.heading:rotate(world.params.wiggle * (2 * math.random() - 1))
    if not me:move(me.heading) then me.heading = world.random_direction() end
  end,
}
