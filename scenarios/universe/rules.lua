-- Fills the field with founders, each of a kind drawn at random.
local ANIMALS = { "wolf", "sheep", "fox", "turtle", "antelope", "cyber_sheep" }
local PLANTS = { "grass", "sowthistle", "guarana", "wolf_berries", "sosnowski_borch" }
local BODY, CLEARING = 50, 80
---In a field that is too full for all to stand apart, the last try stands.
local TRIES = 200

---A place where a body touches nobody, and leaves the human some room.
---@return Vec
local function open_ground()
  local place = world.random_place()
  for _ = 1, TRIES do
    if world.nearby(place, nil, BODY):count() + world.nearby(place, "human", CLEARING):count() == 0 then break end
    place = world.random_place()
  end
  return place
end

return rules {
  setup = function()
    for _ = 1, world.params.founders do
      local kind = math.random(#ANIMALS + #PLANTS)
      world.spawn(ANIMALS[kind] or PLANTS[kind - #ANIMALS], { at = open_ground() })
    end
  end,

  display = function()
    if world.count("human") == 0 then world.show_text("The human is dead. R restarts.") end
  end,
}
