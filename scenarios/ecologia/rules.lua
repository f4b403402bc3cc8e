-- The grass grows or withers, and is measured before the animals act.
local SATURATION = 2
local MUTATION_PERCENT = 10

local function measure() world.state.grass = math.floor(world.cells():mean("grass")) end

return rules {
  state = { grass = 0 },

  functions = {
    grow = function(cell)
      local humidity = cell.oasis > 0 and SATURATION or world.params.humidity
      return cell.grass + 2 * humidity
    end,

    -- The rate is a gene, so their descendants mutate too.
    turn_mutation_on = function()
      for animal in world.agents("animal"):each() do
        animal.mutation_rate = MUTATION_PERCENT
      end
    end,
  },

  setup = measure,
  before_agents = measure,

  display = function()
    world.show_text("Update", world.tick)
    world.show_text("Herbivores", world.count("herbivore"))
    world.show_text("Carnivores", world.count("carnivore"))
    world.show_text("Highest generation", world.agents("animal"):max("generation") or 0)
    world.show_gauge("Mean grass", world.state.grass, 100, "#6fb457")
  end,
}
