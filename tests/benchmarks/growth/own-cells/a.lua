-- Each harvests the cells that hold its id, and claims one more beside them.
return species {
  state = { wealth = 0 },
  step = function(me)
    me:cell().owner = me.id
    local land = world.cells():where("owner", "==", me.id)
    me.wealth = me.wealth + land:sum("crop")
    land:random():cells():random().owner = me.id
  end,
}
