-- Teams mix newcomers, incumbents and old collaborators, after Guimerà, Uzzi, Spiro and Amaral (2005).
local function recruit(team)
  if math.random() >= world.params.incumbency then return world.spawn("author") end
  if #team > 0 and math.random() < world.params.loyalty then
    local collaborator = world.pick(team):linked("coauthors"):where("in_team", "==", false):random()
    if collaborator then return collaborator end
  end
  return world.agents("author"):where("in_team", "==", false):random()
end

local function assemble()
  local team = {}
  for _ = 1, world.params.team_size do
    local member = recruit(team)
    member.in_team = true
    table.insert(team, member)
  end
  for i, member in ipairs(team) do
    member.in_team = false
    member.idle = 0
    for j = i + 1, #team do
      member:link("coauthors", team[j])
    end
  end
end

return rules {
  after_tick = function()
    for _ = 1, world.params.teams do
      assemble()
    end
  end,
}
