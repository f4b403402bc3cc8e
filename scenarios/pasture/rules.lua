-- What the buttons of the class's screen do.
return rules {
  functions = {
    add_sheep = function()
      for _ = 1, 5 do
        world.spawn("sheep")
      end
    end,
    drought = function()
      for cell in world.cells():each() do
        cell.grass = 0
      end
    end,
  },
}
