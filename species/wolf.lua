-- A wolf wanders, eats a sheep that it meets, breeds and starves.
return species {
  look = { image = "sprites/wolf.svg", color = "#3d4149" },
  params = { meal = 13, fertility = param(0.2, { min = 0, max = 1, doc = "chance of a cub each tick" }) },
  state = { energy = 26 },

  step = function(me, p)
    me:wander()
    me.energy = me.energy - 1
    local prey = me:nearby("sheep", 0):random()
    if prey and me:kill(prey, "eaten") then me.energy = me.energy + p.meal end
    if me.energy < 0 then return me:die("starved") end
    if me:chance(p.fertility) then
      me.energy = me.energy / 2
      me:reproduce().energy = me.energy
    end
  end,
}
