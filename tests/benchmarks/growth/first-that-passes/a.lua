-- Each asks those who are free to be its partner, until one agrees.
return species {
  state = { is_free = true, partner = ref() },
  step = function(me)
    for other in me:nearby("a"):where("is_free", "==", true):each() do
      if me:chance(0.5) then
        other.is_free, me.partner = false, other
        break
      end
    end
  end,
  interact = function(me) me.is_free = true end,
}
