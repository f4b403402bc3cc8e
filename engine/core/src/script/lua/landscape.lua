-- What the world says of its landscape.
local errors = require("errors")
local handles = require("handles")
local native = require("native")

local C, ctx, ok = native.C, native.ctx, native.ok

local world = {}

function world.ground_height(place) return (ok(C.ground_height(ctx, handles.place("ground_height", place)))) end

---@param caller string
---@param place any
---@param radius any
---@return number
local function find(caller, place, radius)
  local x, y, z = handles.place(caller, place)
  return (ok(C.find_trees(ctx, x, y, z, errors.not_negative(caller, radius, "a radius"))))
end

---@param number integer
---@return table
local function found(number)
  local radius = ok(C.tree(ctx, number - 1))
  return { pos = native.vec_type(ctx.shared.x, ctx.shared.y, ctx.shared.z), height = ctx.shared.w, radius = radius }
end

function world.nearest_tree(place, radius) return find("nearest_tree", place, radius) > 0 and found(1) or nil end

function world.trees(place, radius)
  local trees = {}
  for number = 1, find("trees", place, radius) do
    trees[number] = found(number)
  end
  return trees
end

return { world = world }
