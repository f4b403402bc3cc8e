-- Round hills at random, and a river that winds from north to south.
local HILL_RADIUS, HILL_COST = 8, 7

local function raise_hill()
  local top = assert(world.cell(world.random_place()))
  for cell in top:cells(HILL_RADIUS):including_self():each() do
    local share = math.min((cell.pos - top.pos):length() / HILL_RADIUS, 1)
    cell.cost = cell.cost + HILL_COST * (1 + math.cos(math.pi * share)) / 2
  end
end

local function run_river()
  local stretch = world.size.y / world.params.fords
  for cell in world.cells():each() do
    local middle = world.size.x * (0.5 + 0.06 * math.sin(cell.y / 7))
    local is_ford = math.abs(cell.y % stretch - stretch / 2) <= 1
    if math.abs(cell.x - middle) < 1.5 and not is_ford then cell.river = 1 end
  end
end

return rules {
  setup = function()
    for _ = 1, world.params.hills do
      raise_hill()
    end
    run_river()
  end,
}
