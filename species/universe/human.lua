-- The human is steered by the player, never breeds, and has a superpower. On a board, a second is a turn.
local board = require("lib.universe.board")

---The ticks of the power that are left. The cooldown makes up the rest of `recharge`.
---@param me Agent
---@param p Params
---@return number
local function power_left(me, p) return math.max(me.recharge - world.to_ticks(p.cooldown), 0) end

---The boost falls by 1 a second. It is kept apart, so that what guarana adds meanwhile stays.
---@param me Agent
---@param p Params
local function use_power(me, p)
  me.recharge = math.max(me.recharge - 1, 0)
  if me.recharge == 0 and world.key_pressed("p") then
    me.recharge = world.to_ticks(p.duration) + world.to_ticks(p.cooldown)
    me:log("used the superpower")
    me:sound("zap")
  end
  local seconds = math.floor((world.to_ticks(p.duration) - power_left(me, p)) / math.max(world.to_ticks(1), 1))
  local boost = power_left(me, p) > 0 and math.max(p.boost - seconds, 0) or 0
  me.strength, me.boost = me.strength - me.boost + boost, boost
end

---@param me Agent
---@param p Params
local function walk(me, p)
  local way = world.arrows()
  if not board.is_in_use() then return me:move(way:unit() * (p.speed * world.time_step)) end
  if way.x ~= 0 then way = vec(way.x, 0) end -- No diagonals.
  if way:length() > 0 then board.enter(me, world.cell(me.pos + way)) end
end

return species {
  extends = require("lib.universe.animal"),
  look = {
    images = { "sprites/human.svg", "sprites/human_powered.svg" },
    image = function(me) return me.boost > 0 and "sprites/human_powered.svg" end,
    color = "#3f7fdb",
  },
  keys = { arrows = "move the human", p = "use the superpower", q = "give up: the world goes on" },
  params = {
    boost = param(10, { min = 0, max = 100, doc = "strength that the superpower adds at first" }),
    duration = param(10, { min = 1, max = 60, doc = "seconds that it lasts" }),
    cooldown = param(5, { min = 0, max = 60, doc = "seconds until it can be used again" }),
  },
  state = { strength = 5, initiative = 4, boost = 0, recharge = 0 },
  methods = { is_ready = function() return false end },

  step = function(me, p)
    if world.key_pressed("q") then
      me:log("gave up")
      return me:die("gave up")
    end
    use_power(me, p)
    walk(me, p)
  end,

  display = function(me, p)
    world.show_text("Strength", me.strength)
    if power_left(me, p) > 0 then
      world.show_gauge("Superpower", power_left(me, p) * world.time_step, p.duration, "gold")
    elseif me.recharge > 0 then
      world.show_gauge("Cooldown", me.recharge * world.time_step, p.cooldown, "lightslategray")
    else
      world.show_text("Superpower", "ready")
    end
  end,
}
