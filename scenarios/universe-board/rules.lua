-- Each turn waits for the player, for as long as the human lives.
local function await_player()
  if world.count("human") > 0 then world.await_key() end
end

return rules {
  keys = { enter = "let a turn pass" },
  setup = await_player,
  after_tick = await_player,

  display = function()
    world.show_text("Turn", world.tick + 1)
    if world.count("human") == 0 then world.show_text("The human is dead. R restarts.") end
  end,
}
