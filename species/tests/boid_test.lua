---Two birds that fly east and south, the second `gap` to the south of the first.
---@param gap number
---@return table
local function pair(gap)
  local agents = { { at = { 10, 10 }, vel = { 1, 0 } }, { at = { 10, 10 + gap }, vel = { 0, 1 } } }
  return { boid = { agents = agents, update = "simultaneous" } }
end

---The first bird's sideways speed for each unit forward.
---@return number
local function slope()
  local bird = world.agents():min_by("id")
  return bird.vel.y / bird.vel.x
end

return tests {
  world = { space = "continuous", size = { 100, 100 } },

  {
    name = "flies straight on at speed 1 with nobody in sight",
    species = pair(16),
    check = function(t) t.equal(world.agents():min_by("id").pos, vec(11, 10)) end,
  },
  {
    name = "turns towards a bird in sight, and along its heading",
    species = pair(10),
    check = function(t) t.near(slope(), 0.03 * 10 + 0.05, 1e-12) end,
  },
  {
    name = "turns less towards one that is closer than 1",
    species = pair(0.5),
    check = function(t) t.near(slope(), (0.03 - 0.015) * 0.5 + 0.05, 1e-12) end,
  },
}
