-- Resnick's termite picks up a chip, carries it to another, drops it on bare ground nearby, and walks clear.
return species {
  state = { task = "search" },

  step = function(me)
    me:wander()
    local here = me:cell()
    if me.task == "search" and here.chips == 1 then
      here.chips = 0
      me.task = "carry"
    elseif me.task == "carry" and here.chips == 1 then
      me.task = "drop"
    elseif me.task == "drop" and here.chips == 0 then
      here.chips = 1
      me.task = "leave"
    elseif me.task == "leave" and me:cells():sum("chips") == 0 then
      me.task = "search"
    end
  end,
}
