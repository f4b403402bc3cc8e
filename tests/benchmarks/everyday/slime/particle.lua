-- Jones' particles: smell the trail ahead and to each side, turn to the strongest, step, and add to it.
return species {
  params = { reach = 5, spread = 0.5, turn = 0.6 },
  state = { heading = 0, scent = 0 },

  init = function(me) me.heading = math.random() * 2 * math.pi end,

  step = function(me, p)
    local function smell(angle) return me:cell(vec(p.reach, 0):rotate(me.heading + angle)).trail end
    local left, ahead, right = smell(-p.spread), smell(0), smell(p.spread)
    if left > ahead and left > right then
      me.heading = me.heading - p.turn
    elseif right > ahead and right > left then
      me.heading = me.heading + p.turn
    end
    me:move(vec(1, 0):rotate(me.heading))
    me.scent = me:sense("trail")
    me:deposit("trail", 1)
  end,
}
