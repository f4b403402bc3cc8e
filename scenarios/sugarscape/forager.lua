-- It goes to the most sugar in sight, gathers it all, and burns some.
local WAYS = { vec(1, 0), vec(0, 1), vec(-1, 0), vec(0, -1) }

---The free cell with the most sugar along its row and column: of equals, the nearest, and then any.
---@param me Agent
---@return Cell
local function best_cell(me)
  local best, best_distance, ties = me:cell(), 0, 1
  for distance = 1, me.vision do
    for _, way in ipairs(WAYS) do
      local cell = me:cell(way * distance)
      if cell and cell:has_room() then
        if cell.sugar > best.sugar then
          best, best_distance, ties = cell, distance, 1
        elseif cell.sugar == best.sugar and distance == best_distance then
          -- This gives each of the equals the same chance, so that no direction is favoured.
          ties = ties + 1
          if me:chance(1 / ties) then best = cell end
        end
      end
    end
  end
  return best
end

return species {
  spaces = { "grid" },
  look = {
    shape = "circle",
    size = 0.85,
    color = function(me) return math.clamp(me.wealth / 120, 0, 1) end,
    colors = { "#e5484d", "#7a3fa0", "#14306b" },
  },
  genes = {
    vision = gene(3, { whole = true, min = 1, max = 20, doc = "how many cells it sees in each of four directions" }),
    metabolism = gene(2, { whole = true, min = 1, max = 10, doc = "the sugar that it burns in a tick" }),
  },
  state = { wealth = 15, lifespan = 80 },

  step = function(me)
    me:move_to(best_cell(me))
    me.wealth = me.wealth + me:take("sugar", me:sense("sugar")) - me.metabolism
    local replacement = world.params.replacement
    if me.wealth <= 0 or (replacement and me.age >= me.lifespan) then
      me:die(me.wealth <= 0 and "starved" or "old age")
      -- A stranger and not a child: it inherits neither genes nor wealth.
      if replacement then world.spawn("forager") end
    end
  end,
}
