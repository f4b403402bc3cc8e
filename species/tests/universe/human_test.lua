local field = require("lib.field")

---@param name string
---@param keys string[]
---@param x number
---@param y number
---@return table
local function walks(name, keys, x, y)
  return {
    name = name,
    cast = { { "human", 400 } },
    events = { { at = 0, every = 1, press = keys } },
    ticks = 30,
    check = field.ends_at(x, y),
  }
end

---@param name string
---@param presses number[] The seconds at which P is pressed.
---@param seconds number
---@param strength number What it should have by then.
---@param guarana? number The second at which it eats one.
---@return table
local function power(name, presses, seconds, strength, guarana)
  local events = {}
  for _, time in ipairs(presses) do
    table.insert(events, { at = math.round(time * 30), press = "p" })
  end
  return {
    name = name,
    cast = { { "human", 400 }, guarana and { "guarana", 440, after = guarana * 30 } },
    events = events,
    ticks = math.round(seconds * 30) + 1,
    runs = 1,
    check = function(t) t.equal(t.the("human").strength, strength) end,
  }
end

return field.tests {
  field.has("human", 5, 4),
  walks("goes left at 20 units a second", { "left" }, 380, 300),
  walks("goes right", { "right" }, 420, 300),
  walks("goes up", { "up" }, 400, 280),
  walks("goes down", { "down" }, 400, 320),
  walks("is no faster on a diagonal", { "right", "down" }, 400 + 20 / math.sqrt(2), 300 + 20 / math.sqrt(2)),
  {
    name = "stands still with no key held",
    cast = { { "human", 400 }, { "grass", 500 } },
    ticks = 30,
    check = field.ends_at(400),
  },
  {
    name = "stops at a wall",
    cast = { { "human", 0.1 } },
    press = "left",
    check = field.ends_at(0),
  },
  {
    name = "never breeds",
    cast = { { "human", 400 }, { "human", 440 } },
    ticks = 320,
    runs = 2,
    check = field.counts("human", 2),
  },
  {
    name = "dies at Q, and the world goes on",
    cast = { { "sheep", 100 }, { "grass", 300 }, { "human", 700 } },
    press = "q",
    ticks = 30,
    check = function(t)
      t.equal(world.count("human"), 0)
      field.ends_at(120)(t)
    end,
  },

  power("gains 10 strength at P", { 0 }, 0, 15),
  power("keeps all 10 for the first second", { 0 }, 0.9, 15),
  power("has 9 of them after 1 s", { 0 }, 1, 14),
  power("has 5 of them after 5 s", { 0 }, 5, 10),
  power("has 1 of them just before 10 s", { 0 }, 9.9, 6),
  power("has none of them after 10 s", { 0 }, 10, 5),
  power("does not start the power again by itself", { 0 }, 16, 5),
  power("cannot restart the power while it is active", { 0, 3 }, 3, 12),
  power("cannot restart it as the cooldown begins", { 0, 10.1 }, 10.1, 5),
  power("cannot restart it just before the cooldown ends", { 0, 14.9 }, 14.9, 5),
  power("can restart it after 5 s of cooldown, however often P was pressed", { 0, 3, 12, 15 }, 15, 15),
  power("adds guarana's 3 to the power", { 0 }, 2.5, 16, 2),
  power("keeps just guarana's 3 when the power is over", { 0 }, 11, 8, 2),
  {
    name = "beats a wolf with the power",
    cast = { { "human", 400 }, { "wolf", 440 } },
    press = "p",
    check = field.survivors(1),
  },
  {
    name = "dies of borch even with the power",
    cast = { { "human", 400 }, { "sosnowski_borch", 440 } },
    press = "p",
    check = field.survivors(),
  },
}
