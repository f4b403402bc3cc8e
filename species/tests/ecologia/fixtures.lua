-- The small worlds of Ecologia's tests. Their grass starts at 0 and does not grow.
local fixtures = {}

---Declares tests. In their drawings H is a herbivore and C a carnivore, and h and c are the same with no moves.
---The others are ~ for a spring, # for an obstacle that nobody notices, and g and G for grass of 10 and 100.
---@param cases table
---@return table
function fixtures.tests(cases)
  cases.world = { capacity = 1 }
  cases.order = { "species", "-age" }
  cases.newborns = "same_tick"
  cases.params = { conserve_energy = false }
  cases.layers = { grass = { min = 0, max = 100 }, oasis = { max = 1 } }
  cases.species = {
    herbivore = { script = "ecologia/herbivore" },
    spring = { script = "ecologia/spring" },
    obstacle = { script = "ecologia/herbivore", genes = { speed = 0 } },
  }
  cases.legend = {
    H = { species = "herbivore" },
    C = { species = "carnivore" },
    h = { species = "herbivore", state = { speed = 0 } },
    c = { species = "carnivore", state = { speed = 0 } },
    ["~"] = "spring",
    ["#"] = "obstacle",
    g = { layers = { grass = 10 } },
    G = { layers = { grass = 100 } },
  }
  -- A Lua table's species take turns by name, but a test's own come after the file's.
  for _, case in ipairs(cases) do
    case.species = case.species or {}
    case.species.carnivore = { script = "ecologia/carnivore" }
  end
  return tests(cases)
end

---A check that the only agent of a kind has these fields. `grass` is that of its tile.
---@param kind string
---@param fields table
---@return fun(t: table)
function fixtures.has(kind, fields)
  return function(t)
    local agent = t.the(kind)
    for name, expected in pairs(fields) do
      local actual = name == "grass" and agent:sense("grass") or agent[name]
      t.equal(name .. " " .. tostring(actual), name .. " " .. tostring(expected))
    end
  end
end

---@param kind string
---@param generation integer
---@return Group
function fixtures.generation(kind, generation) return world.agents(kind):where("generation", "==", generation) end

return fixtures
