-- Does nothing until it is infected. Then it meets others at random moments, until it recovers.

local function wait_for_a_meeting(me)
  local p = me:params()
  me:after(world.random_exponential(p.duration / p.r0), "meet")
end

return species {
  look = { shape = "person", color = "health", colors = { "#56b4e9", "#e69f00", "#009e73" } },
  params = {
    r0 = param(2, { min = 0.1, max = 10, doc = "how many one case infects when everyone else is susceptible" }),
    duration = param(7, { min = 0.1, max = 30, unit = "days", doc = "the mean time for which a case is infectious" }),
  },
  state = { health = field("susceptible", { choices = { "susceptible", "infectious", "immune" } }) },

  methods = {
    fall_ill = function(me)
      me.health = "infectious"
      me:after(world.random_exponential(me:params().duration), "recover")
      wait_for_a_meeting(me)
    end,

    meet = function(me)
      local other = me:nearby("person"):random()
      if other and other.health == "susceptible" then other:fall_ill() end
      wait_for_a_meeting(me)
    end,

    recover = function(me)
      me.health = "immune"
      me:cancel("meet")
    end,
  },
}
