-- A citizen moves to the sweetest free cell in sight and harvests it. One who dies is replaced by a stranger.
return species {
  state = { vision = 1, metabolism = 1, lifespan = 60, wealth = 0 },

  init = function(me)
    me.vision = math.random(1, 6)
    me.metabolism = math.random(1, 4)
    me.lifespan = math.random(60, 100)
    me.wealth = math.random(5, 25)
  end,

  step = function(me)
    local best = me:cells(me.vision):vacant():max_by("sugar")
    if best and best.sugar > me:sense("sugar") then me:move_to(best) end
    me.wealth = me.wealth + me:take("sugar", me:sense("sugar")) - me.metabolism
    if me.wealth <= 0 or me.age >= me.lifespan then
      me:die(me.wealth <= 0 and "starved" or "old age")
      world.spawn("citizen")
    end
  end,
}
