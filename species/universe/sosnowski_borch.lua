-- Sosnowski's borch kills any eater but a cyber sheep, and on a board, the animals next to it.
local board = require("lib.universe.board")

return species {
  label = "Sosnowsky's hogweed",
  extends = require("lib.universe.plant"),
  look = { image = "sprites/sosnowski_borch.svg", color = "#a4b53a" },
  state = { strength = 10 },
  methods = { is_deadly_to = function(_, animal) return animal.species ~= "cyber_sheep" end },

  step = function(me, p)
    me:seed(p)
    if not board.is_in_use() then return end
    for other in me:nearby(nil, 1):each() do
      local is_burned = not other:is("plant") and me:is_deadly_to(other)
      if is_burned and me:kill(other, "burned") then me:log("burned", other) end
    end
  end,
}
