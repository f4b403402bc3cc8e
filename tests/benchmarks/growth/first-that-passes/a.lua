-- Each takes the first who is free as its partner.
return species {
  state = { is_free = true, partner = ref() },
  step = function(me)
    for other in me:nearby("a"):where("is_free", "==", true):each() do
      other.is_free, me.partner = false, other
      break
    end
  end,
  interact = function(me) me.is_free = true end,
}
