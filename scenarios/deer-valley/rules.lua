-- The deer's year: fawns in June, and hunters in October.
return rules {
  functions = {
    calve = function()
      for doe in world.agents("deer"):where("sex", "==", "female"):where("mass", ">", 18):each() do
        if doe:chance(world.params.calving) then
          doe:reproduce({ collar = "", mass = 15, sex = world.pick({ "female", "male" }) })
        end
      end
    end,

    hunt = function()
      for deer in world.agents("deer"):each() do
        if not world.is_within(deer, "park") and deer:chance(world.params.hunting) then deer:perish("hunter") end
      end
    end,

    altitude = function()
      return world.agents("deer"):mean(function(deer) return deer:sense("height") end)
    end,
  },
}
