-- Starts the flock, keeps swarms around it, ends the game, and shows the meters.
local COLORS = { healthy = "#ffd92e", fun = "#38b6ff", poisonous = "#f0306a" }
local NEAREST, FARTHEST, GONE = 110, 380, 450
local LIFETIME = 50
local HOW_TO_PLAY = [[
Lead your birds from one swarm of butterflies to the next.
Yellow ones feed them. Blue ones cheer them, so that they follow you.
Red ones are poisonous, and the birds cannot tell.

Press an arrow to fly, or Enter to watch the autopilot.]]

---A place low over open ground, or just above the trees.
---@param place Vec
---@return Vec
local function aloft(place)
  local ground = vec(place.x, place.y, world.ground_height(place))
  return ground + vec(0, 0, world.nearest_tree(ground, 22) and 28 or 8)
end

---@param leader Agent
---@param spread number Radians to either side of its heading.
local function add_swarm(leader, spread)
  local way = vec(1, 0, 0):rotate(leader.vel:angle() + spread * (2 * math.random() - 1))
  local place = aloft(leader.pos + way * (NEAREST + (FARTHEST - NEAREST) * math.random()))
  local good = math.random() < 0.7 and "healthy" or "fun"
  world.spawn("swarm", { at = place, kind = math.random() < world.params.poison and "poisonous" or good })
end

---@return Agent?
local function leader() return world.agents("leader"):min_by("id") end

---@param me Agent
local function show_finder(me)
  world.show_radar(me, 300, me.vel:angle())
  for swarm in world.agents("swarm"):each() do
    world.show_blip(swarm, COLORS[swarm.kind] or "gray", 9)
  end
  for bird in world.agents("bird"):each() do
    world.show_blip(bird, "white", 2.5)
  end
end

local function show_meters()
  local healths = {}
  for bird in world.agents("bird"):each() do
    healths[#healths + 1] = bird.health
  end
  world.show_text("Score", world.state.score)
  world.show_gauge("Confidence", world.state.confidence, 100, COLORS.fun)
  world.show_bars("Health of " .. #healths .. (#healths == 1 and " bird" or " birds"), healths, 100, COLORS.healthy)
end

return rules {
  state = { confidence = 70, score = 0, was_helped = false, distance = 0 },

  setup = function()
    local start, heading = aloft(vec(0, 0, 0)) + vec(0, 0, 10), vec(17, 0, 0)
    local first = assert(world.spawn("leader", { at = start, vel = heading }))
    for _ = 1, world.params.birds do
      local way = world.random_direction() * 8 * math.random() ^ 0.5
      world.spawn("bird", { at = start + vec(way.x - 5, way.y, way.z / 3), vel = heading })
    end
    world.spawn("swarm", { at = aloft(start + heading * 5), kind = "healthy" })
    for _ = 2, world.params.swarms do
      add_swarm(first, math.pi)
    end
    for swarm in world.agents("swarm"):each() do
      swarm:fill()
    end
  end,

  after_tick = function()
    local me = leader()
    if not me or world.count("bird") == 0 then
      world.sound("lament")
      return world.stop(world.state.confidence == 0 and "the flock has scattered" or "the flock is dead")
    end
    world.state.distance = world.state.distance + me.vel:length() * world.time_step
    for swarm in me:nearby("swarm"):where("distance", ">", NEAREST):each() do
      if swarm.age > world.to_ticks(LIFETIME) or me:distance(swarm) > GONE then swarm:die("left behind") end
    end
    if world.count("swarm") < world.params.swarms then add_swarm(me, 1.7) end
  end,

  display = function()
    local me, state = leader(), world.state
    world.loop_sound("music", 0.5)
    if world.tick == 0 then
      world.show_banner("Flock", HOW_TO_PLAY)
      return world.show_scores()
    elseif not me or world.count("bird") == 0 then
      local tale = string.format("You flew %.1f km and scored %d.\n", state.distance / 1000, state.score)
      local caveat = state.was_helped and "The autopilot helped, so it does not count.\n" or ""
      world.show_banner("Game over", tale .. caveat .. "Press R to fly again.")
      return world.show_scores(not state.was_helped and state.score or nil)
    end
    world.loop_sound("wind", (me.vel:length() / 28) ^ 2, me.vel:length() / 17)
    show_meters()
    if not me.is_played then world.show_text("Autopilot: press an arrow") end
    show_finder(me)
  end,
}
