-- Each joins the party of another, if that is larger.
return species {
  state = { party = 0 },
  init = function(me) me.party = math.random(100) end,
  step = function(me)
    local everyone, other = world.agents("a"), me:nearby("a"):random()
    if everyone:where("party", "==", other.party):count() > everyone:where("party", "==", me.party):count() then
      me.party = other.party
    end
  end,
}
