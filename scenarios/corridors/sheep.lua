-- It walks to the salt lick and home again, by the way that takes least time.

---Takes one step, and gives the ticks that it lasts.
---@param me Agent
---@param p table
---@param goal Place
---@return number
local function walk(me, p, goal)
  local from = me:cell()
  if me:chance(p.straying) then
    me:wander()
  else
    me:navigate(goal, p.knows_the_land and "cost" or nil)
  end
  me:deposit("trail", 1)
  return me:offset(from):length() * (from.cost + me:sense("cost")) / 2
end

return species {
  spaces = { "grid", "hex" },
  look = { shape = "sheep", color = "#f4e6d0", size = 2 },
  params = {
    knows_the_land = param(true, { doc = "whether it heeds the hills, or just takes the fewest steps" }),
    straying = param(0.1, { min = 0, max = 1, doc = "the chance that a step is at random" }),
  },
  state = { home = vec(0, 0), homeward = false, busy_until = 0, set_out = 0, crossings = 0, crossing_time = 0 },

  init = function(me) me.home = me.pos end,

  step = function(me, p)
    local goal = me.homeward and me.home or me:nearest("lick")
    if world.tick < me.busy_until or not goal then return end
    if me:distance(goal) > 0 then
      me.busy_until = math.max(me.busy_until, world.tick - 1) + walk(me, p, goal)
    else
      me.crossings, me.crossing_time = me.crossings + 1, me.busy_until - me.set_out
      me.homeward, me.set_out, me.busy_until = not me.homeward, world.tick, world.tick
    end
  end,
}
