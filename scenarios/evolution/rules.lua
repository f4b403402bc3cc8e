-- Food grows back, and one key swaps the poison. Nothing here changes a creature.
local REGROWTH = 0.04

---Grows a share of what is missing of a kind, anywhere. Chance rounds it to a whole number.
---@param kind string
---@param share number
local function grow(kind, share)
  local missing = world.params.food - world.count(kind)
  for _ = 1, math.floor(missing * share + math.random()) do
    world.spawn(kind)
  end
end

---The share of recent meals that were of the kind that is now safe.
---@return number
local function skill()
  local berries = world.state.berry_share
  return world.state.poison == "toadstool" and berries or 1 - berries
end

---@param index integer
---@return number
local function mean_weight(index)
  local sum = 0
  for creature in world.agents("creature"):each() do
    sum = sum + creature.weights[index]
  end
  return sum / world.count("creature")
end

local function swap_poison()
  world.state.poison = world.state.poison == "toadstool" and "berry" or "toadstool"
  world.log("every " .. world.state.poison .. " is now poisonous")
end

return rules {
  state = { poison = "toadstool", berry_share = 0.5 },
  -- S does the same in events, and in the window it pans.
  keys = { p = "swap which food is poisonous", s = false },

  setup = function()
    grow("berry", 1)
    grow("toadstool", 1)
  end,

  before_tick = function()
    if world.key_pressed("p") or world.key_pressed("s") then swap_poison() end
    grow("berry", REGROWTH)
    grow("toadstool", REGROWTH)
  end,

  display = function()
    world.show_text("Generation", math.round(world.agents("creature"):mean("generation") or 0))
    world.show_text("Poisonous", world.state.poison)
    world.show_gauge("Safe meals (%)", math.round(100 * skill()), 100, "#cfe04f")
  end,

  functions = {
    swap_poison = swap_poison,
    turn_to_berry = function() return mean_weight(3) end,
    turn_to_toadstool = function() return mean_weight(5) end,
  },
}
