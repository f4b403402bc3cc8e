-- Nagel and Schreckenberg's rules, one car at a time: speed up, brake for the car ahead, dawdle, drive.
return species {
  params = { top_speed = 5, dawdling = 0.3 },
  state = { speed = 0 },

  step = function(me, p)
    local speed = math.min(me.speed + 1, p.top_speed)
    for ahead = 1, speed do
      if me:cell(vec(ahead, 0)):occupant() then
        speed = ahead - 1
        break
      end
    end
    if speed > 0 and me:chance(p.dawdling) then speed = speed - 1 end
    me.speed = speed
    me:move(vec(speed, 0))
  end,
}
