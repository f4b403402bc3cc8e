-- Sets up tests of Universe in real time: 800 x 600 units, and 30 ticks a second.
local field = {}

local PLANTS = { grass = true, sowthistle = true, guarana = true, wolf_berries = true, sosnowski_borch = true }

---@param kind string
---@param test table
---@return table
local function declare(kind, test)
  return { script = "universe/" .. kind, params = test.still and not PLANTS[kind] and { speed = 0 } or nil }
end

---@param entry table
local function place(entry)
  local agent = assert(world.spawn(entry[1], { at = vec(entry[2], entry[3] or 300) }))
  for _ = 1, entry.generation or 0 do
    local parent = agent
    agent = assert(parent:reproduce { at = parent.pos })
    parent:die()
  end
  agent.strength = entry.strength or agent.strength
  agent.initiative = entry.initiative or agent.initiative
  table.insert(world.state.cast, agent)
end

---Like `tests`, with two more keys for a test:
--- - `cast` lists who is there, each as `{ kind, x[, y] }`, with any of `strength`, `initiative`, `generation`
---   and `after`, the ticks that pass before it appears. The middle of the field is (400, 300), and y defaults to 300.
--- - `still = true` keeps the animals from walking.
---@param cases table[]
---@return table
function field.tests(cases)
  local entrances = {}
  for index, test in ipairs(cases) do
    test.species = { sosnowski_borch = declare("sosnowski_borch", test) }
    test.events = test.events or {}
    for number, entry in ipairs(test.cast) do
      local name = "place " .. index .. " " .. number
      test.species[entry[1]] = declare(entry[1], test)
      entrances[name] = function() place(entry) end
      table.insert(test.events, { at = entry.after or 0, call = name })
    end
    test.cast, test.still = nil, nil
  end
  local suite = {
    world = { space = "continuous", size = { 800, 600 } },
    time_step = 1 / 30,
    rules = rules { state = { cast = list() }, functions = entrances },
    unpack(cases),
  }
  return tests(suite)
end

---The nth of the cast to appear, dead or alive.
---@param n integer
---@return Agent
function field.who(n) return world.state.cast[n] end

---A check that just these of the cast are alive.
---@param ... integer
---@return fun(): boolean
function field.survivors(...)
  local wanted = table.concat({ ... }, " ")
  return function()
    local found = {}
    for n, agent in ipairs(world.state.cast) do
      if agent.alive then table.insert(found, n) end
    end
    return table.concat(found, " ") == wanted
  end
end

---A check that the first of the cast is at a place.
---@param x number
---@param y? number
---@return fun(t: TestHelpers)
function field.ends_at(x, y)
  return function(t)
    t.near(field.who(1).x, x, 1e-6)
    t.near(field.who(1).y, y or 300, 1e-6)
  end
end

---A check of how many there are of a kind.
---@param kind string
---@param count integer
---@return fun(): boolean
function field.counts(kind, count)
  return function() return world.count(kind) == count end
end

---A test of an organism's line in the table of organisms.
---@param kind string
---@param strength number
---@param initiative number
---@return table
function field.has(kind, strength, initiative)
  return {
    name = "has strength " .. strength .. " and initiative " .. initiative,
    cast = { { kind, 400 } },
    check = function(t) t.equal({ t.the(kind).strength, t.the(kind).initiative }, { strength, initiative }) end,
  }
end

---A test of how far an animal gets in a second.
---@param kind string
---@param speed number
---@return table
function field.walks(kind, speed)
  return {
    name = "covers " .. speed .. " units in a second",
    cast = { { kind, 100 }, { "grass", 700 } },
    ticks = 30,
    check = field.ends_at(100 + speed),
  }
end

return field
