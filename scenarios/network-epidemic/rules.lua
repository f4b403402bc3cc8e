-- Vaccinates some, and infects a few of the rest.
local function contacts(person) return person:degree("contacts") end

return rules {
  setup = function()
    local people, p = world.agents("person"), world.params
    local doses = math.round(p.vaccinated * people:count())
    for person in (p.hubs_first and people:top(doses, contacts) or people:sample(doses)):each() do
      person.health = "immune"
    end
    for person in people:where("health", "==", "susceptible"):sample(math.round(p.first_cases)):each() do
      person.health = "infectious"
    end
  end,
}
