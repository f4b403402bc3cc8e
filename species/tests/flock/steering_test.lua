local steering = require("lib.steering")

local function put(at, vel) return world.spawn("probe", { at = at, vel = vel or vec(0, 0, 0) }) end

local function same(t, actual, expected) t.near((actual - expected):length(), 0, 1e-6) end

---A test that needs no tick: it weighs a force as the world is set up.
local function weighs(name, setup, landscape)
  return { name = name, landscape = landscape, runs = 5, setup = setup, check = function() end }
end

local FLAT, WOODED = { relief = 0, trees = 0 }, { relief = 0, trees = 0.1 }

---A tree with no other near it.
local function lone_tree()
  for _, tree in ipairs(world.trees(vec(0, 0, 0), 400)) do
    if #world.trees(tree.pos, 30) == 1 then return tree end
  end
  error("no tree stands alone")
end

return tests {
  world = { space = "continuous", size = { 100, 100, 100 }, edges = "open" },
  species = { probe = {} },

  weighs("alone, the forces of a flock are zero", function(t)
    local me = put(vec(0, 0, 9), vec(1, 2, 3))
    local none = me:nearby()
    for _, force in ipairs({
      steering.cohesion(me, none),
      steering.separation(me, none, 4),
      steering.alignment(me, none),
    }) do
      same(t, force, vec(0, 0, 0))
    end
    same(t, steering.follow(me, nil, 5) + steering.seek(me, nil, 5) + steering.flee(me, nil, 5), vec(0, 0, 0))
  end),
  weighs("cohesion leads to the middle of the others", function(t)
    local me = put(vec(0, 0, 0))
    put(vec(4, 0, 2))
    put(vec(0, 6, 2))
    same(t, steering.cohesion(me, me:nearby()), vec(2, 3, 2))
  end),
  weighs("separation pushes from the near, the harder the nearer, and ignores the far", function(t)
    local me, other = put(vec(0, 0, 0)), put(vec(0, 3, 0))
    put(vec(5, 0, 0))
    same(t, steering.separation(me, me:nearby(), 4), vec(0, -0.25, 0))
    other:move_to(vec(0, 0, 1))
    same(t, steering.separation(me, me:nearby(), 4), vec(0, 0, -0.75))
  end),
  weighs("alignment makes up the difference from the mean velocity", function(t)
    local me = put(vec(0, 0, 0), vec(1, 0, 0))
    put(vec(1, 0, 0), vec(0, 4, 0))
    put(vec(2, 0, 0), vec(0, 0, 2))
    same(t, steering.alignment(me, me:nearby()), vec(-1, 2, 1))
  end),
  weighs("cruising changes the speed and not the heading", function(t)
    same(t, steering.cruise(put(vec(0, 0, 0), vec(3, 4, 0)), 10), vec(3, 4, 0))
    same(t, steering.cruise(put(vec(0, 0, 0), vec(0, 0, 12)), 10), vec(0, 0, -2))
  end),
  weighs("following is content at its place behind the leader, and closes on that from anywhere else", function(t)
    local leader = put(vec(20, 0, 0), vec(10, 0, 0))
    same(t, steering.follow(put(vec(15, 0, 0), leader.vel), leader, 5), vec(0, 0, 0))
    same(t, steering.follow(put(vec(15, 8, 0), leader.vel), leader, 5), vec(0, -4, 0))
    same(t, steering.follow(put(vec(-900, 0, 0)), leader, 5), vec(20, 0, 0))
  end),
  weighs(
    "seeking turns the velocity towards a place",
    function(t) same(t, steering.seek(put(vec(0, 0, 0), vec(5, 0, 0)), vec(0, 30, 40), 10), vec(-5, 6, 8)) end
  ),
  weighs("fleeing fades to nothing at its reach", function(t)
    local me = put(vec(0, 0, 0))
    same(t, steering.flee(me, vec(5, 0, 0), 20), vec(-0.75, 0, 0))
    same(t, steering.flee(me, vec(25, 0, 0), 20), vec(0, 0, 0))
  end),
  weighs("staying near pulls only beyond the radius", function(t)
    for x, pull in pairs({ [9] = 0, [15] = -0.5, [99] = -1 }) do
      same(t, steering.stay_near(put(vec(x, 0, 0)), vec(0, 0, 0), 10), vec(pull, 0, 0))
    end
  end),
  weighs("the ground pushes up what is about to come too near it", function(t)
    same(t, steering.avoid_ground(put(vec(0, 0, 6), vec(9, 0, 0)), 3, 1), vec(0, 0, 0))
    same(t, steering.avoid_ground(put(vec(0, 0, 6), vec(9, 0, -5)), 3, 1), vec(0, 0, 2))
  end, FLAT),
  weighs("a tree ahead pushes aside and up, and one that is passed or overflown does not", function(t)
    local tree, onward = lone_tree(), vec(10, 0, 0)
    local function force(way) return steering.avoid_trees(put(tree.pos + way, onward), 3, 1) end
    same(t, force(vec(-10, -tree.radius - 1, 2)), vec(0, -1, 1):unit() * 2)
    same(t, force(vec(10, 0, 2)) + force(vec(-10, 0, tree.height + 4)), vec(0, 0, 0))
  end, WOODED),
  weighs("what has entered a tree or the ground is put out, and keeps only its speed along it", function(t)
    local tree = lone_tree()
    local me = put(tree.pos + vec(-tree.radius + 0.2, 0, 2), vec(7, 3, 0))
    t.equal(steering.keep_out(me, 0.5), true)
    same(t, me.pos + me.vel, tree.pos + vec(-tree.radius - 0.5, 3, 2))
    me = put(tree.pos + vec(20, 0, -1), vec(4, 0, -2))
    steering.keep_out(me, 0.5)
    same(t, me.pos + me.vel, tree.pos + vec(24, 0, 0.5))
  end, WOODED),
}
