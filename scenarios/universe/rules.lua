-- Fills the field with founders, each of a kind drawn at random.
local ANIMALS = { "wolf", "sheep", "fox", "turtle", "antelope", "cyber_sheep" }
local PLANTS = { "grass", "sowthistle", "guarana", "wolf_berries", "sosnowski_borch" }
local CLEARING = 80

---Otherwise a quarter of all games would end in their first half second.
---@param human Agent
local function find_a_clearing(human)
  for _ = 1, 100 do
    if not human:nearest(nil, CLEARING) then return end
    human:move_to(world.random_place())
  end
end

return rules {
  setup = function()
    for _ = 1, world.params.founders do
      local kind = math.random(#ANIMALS + #PLANTS)
      world.spawn(ANIMALS[kind] or PLANTS[kind - #ANIMALS])
    end
    for human in world.agents("human"):each() do
      find_a_clearing(human)
    end
  end,

  display = function()
    if world.count("human") == 0 then world.show_text("The human is dead. R restarts.") end
  end,
}
