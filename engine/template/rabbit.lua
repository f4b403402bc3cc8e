-- A rabbit runs from foxes, and otherwise looks for the best clover.
return species {
  look = { image = "sprites/herbivore.svg", color = "#f4f1e8" },
  params = {
    sight = param(1, { min = 0, max = 10, doc = "how far away it notices a fox" }),
    fertility = param(0.1, { min = 0, max = 1, doc = "chance of a kit each tick, when well fed" }),
  },
  state = { energy = 5 },

  step = function(me, p)
    local fox = me:nearest("fox", p.sight)
    if fox and me:chance(0.6) then
      me:move_away(fox)
    else
      me:move_to(me:cells():max_by("clover"))
    end
    me.energy = me.energy - 1 + 3 * me:take("clover", 1)
    if me.energy <= 0 then return me:die("starved") end
    if me.energy > 10 and me:chance(p.fertility) then
      me.energy = me.energy - 5
      me:reproduce()
    end
  end,
}
