-- Fills the field with founders, each of a kind drawn at random.
local ANIMALS = { "wolf", "sheep", "fox", "turtle", "antelope", "cyber_sheep" }
local PLANTS = { "grass", "sowthistle", "guarana", "wolf_berries", "sosnowski_borch" }

return rules {
  setup = function()
    for _ = 1, world.params.founders do
      local kind = math.random(#ANIMALS + #PLANTS)
      world.spawn(ANIMALS[kind] or PLANTS[kind - #ANIMALS])
    end
  end,

  display = function()
    if world.count("human") == 0 then world.show_text("The human is dead. R restarts.") end
  end,
}
