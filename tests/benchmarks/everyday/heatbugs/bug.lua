-- Every bug gives off heat and seeks its own ideal temperature, so those that feel cold huddle.
return species {
  params = { restlessness = 0.05 },
  state = { ideal = 25, output = 15, unhappiness = 0 },

  step = function(me, p)
    local heat = me:sense("heat")
    me.unhappiness = math.abs(me.ideal - heat)

    local target
    if me:chance(p.restlessness) then
      target = me:cells():random()
    elseif heat < me.ideal then
      target = me:cells():including_self():max_by("heat")
    else
      target = me:cells():including_self():min_by("heat")
    end
    -- A bug whose way is blocked steps aside.
    if target.id ~= me:cell().id and not me:move_to(target) then me:wander() end

    me:deposit("heat", me.output)
  end,
}
