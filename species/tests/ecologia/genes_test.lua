local fixtures = require("fixtures")

-- stylua: ignore
local GENES = {
  mutation_rate       = { herbivore = 0,   carnivore = 0,   step = 0 },
  speed               = { herbivore = 2,   carnivore = 3,   step = 1 },
  stamina             = { herbivore = 10,  carnivore = 10,  step = 1 },
  sight               = { herbivore = 4,   carnivore = 4,   step = 1 },
  metabolism          = { herbivore = 10,  carnivore = 18,  step = 1 },
  age_limit           = { herbivore = 150, carnivore = 200, step = 10 },
  strength            = { herbivore = 10,  carnivore = 11,  step = 1 },
  reproductive_energy = { herbivore = 120, carnivore = 200, step = 10 },
  maturity_age        = { herbivore = 15,  carnivore = 30,  step = 1 },
  gestation           = { herbivore = 10,  carnivore = 10,  step = 1 },
  litter              = { herbivore = 2,   carnivore = 1,   step = 1 },
}

local cases = {}

---Adds a test in which one animal with these genes has a child, and `check(t, child, parent)` looks at it.
---@param kind string
---@param case table
local function add(kind, case)
  table.insert(cases, {
    name = "a " .. kind .. "'s " .. case.name,
    legend = { P = { species = kind, state = case.genes } },
    given = "P .",
    setup = function(t) t.the(kind):reproduce() end,
    check = function(t)
      return case.check(t, fixtures.generation(kind, 1):random(), fixtures.generation(kind, 0):random())
    end,
    chance = case.chance,
    runs = case.runs,
  })
end

for _, kind in ipairs { "herbivore", "carnivore" } do
  for name, gene in pairs(GENES) do
    add(kind, {
      name = name .. " is " .. gene[kind] .. ", and so is its child's",
      check = function(t, child, parent) t.equal({ parent[name], child[name] }, { gene[kind], gene[kind] }) end,
    })
    add(kind, {
      name = name .. " mutates by " .. gene.step,
      genes = { mutation_rate = 100 },
      check = function(t, child, parent) t.equal(math.abs(child[name] - parent[name]), gene.step) end,
    })
  end
  add(kind, {
    name = "genes mutate up or down alike",
    genes = { mutation_rate = 100 },
    check = function(_, child, parent) return child.strength > parent.strength end,
    chance = 1 / 2,
  })
  add(kind, {
    name = "mutation rate is in percent, and drawn for each gene",
    genes = { mutation_rate = 30 },
    check = function(_, child, parent) return child.sight ~= parent.sight and child.stamina ~= parent.stamina end,
    chance = 0.3 * 0.3,
  })
  add(kind, {
    name = "genes stop at 0",
    genes = { mutation_rate = 100, sight = 0, reproductive_energy = 5 },
    check = function(_, child) return child.sight == 0 and child.reproductive_energy == 0 end,
    chance = 1 / 4,
  })
  add(kind, {
    name = "child inherits its own genes, not the standard ones",
    genes = { strength = 40 },
    check = function(t, child) t.equal(child.strength, 40) end,
  })
  add(kind, {
    name = "child fills its timer from its own gestation",
    genes = { mutation_rate = 100 },
    check = function(t, child) t.equal(child.timer, child.gestation - 1) end,
  })
end

return fixtures.tests(cases)
