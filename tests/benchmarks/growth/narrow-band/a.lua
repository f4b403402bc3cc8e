-- Each moves towards the opinions of the few who nearly agree with it.
return species {
  state = { opinion = 0 },
  init = function(me) me.opinion = math.random() end,
  step = function(me)
    local tolerance = 4 / world.count("a")
    local low, high = me.opinion - tolerance, me.opinion + tolerance
    local alike = me:nearby("a"):where("opinion", ">", low):where("opinion", "<", high)
    for other in alike:each() do
      me.opinion = me.opinion + (other.opinion - me.opinion) / 10
    end
  end,
}
