-- The global `world`, and the tables of parameters.
local data = require("data")
local date = require("date")
local errors = require("errors")
local ffi = require("ffi")
local fields = require("fields")
local groups = require("groups")
local guards = require("guards")
local handles = require("handles")
local hints = require("hints")
local model = require("model")
local native = require("native")
local values = require("values")

local C, ctx, ok = native.C, native.ctx, native.ok
local cast, tobit, group_type, vec_type = ffi.cast, bit.tobit, native.group_type, native.vec_type
local board, steps, random_below, require_world = model.board, model.steps, native.random_below, model.require_world
local cell_at, place_of, cell_number, is_on_board = handles.cell, handles.place, model.cell_number, model.is_on_board
local kind_of, radius_of, not_negative, proper_number = model.kind, groups.radius, errors.not_negative, errors.number
local LOADING = native.LOADING

local WORLD = require("engine").WORLD
local PARAMS_ARE_FIXED = "a parameter is set by the scenario; what a script changes is declared under `state`"

local world = {}

local PARTS = { "life", "networks", "timers", "data", "paths", "earth", "regions", "chance", "player", "landscape" }

for _, file in ipairs(PARTS) do
  for name, action in pairs(require(file).world) do
    world[name] = action
  end
end

function world.nearby(place, kind, radius)
  local x, y, z = place_of("nearby", place)
  return (cast(group_type, ok(C.near_place(ctx, x, y, z, kind_of("nearby", kind), radius_of("nearby", radius)))))
end

function world.agents(kind) return (cast(group_type, ok(C.all_agents(ctx, kind_of("agents", kind))))) end

function world.count(kind)
  local number = kind_of("count", kind)
  -- The first kinds are the species.
  if model.species[number] and ctx.shared.mode ~= LOADING then return tonumber(ctx.shared.living[number]) end
  return (ok(C.count(ctx, cast(group_type, ok(C.all_agents(ctx, number))))))
end

function world.cells() return (cast(group_type, ok(C.all_cells(ctx)))) end

function world.cell(place)
  local x, y, z = place_of("cell", place)
  local column, row = tobit(x), tobit(y)
  if board.columns and column == x and row == y and z == 0 and is_on_board(column, row) then
    return (cell_at(cell_number(column, row)))
  end
  return (cell_at(ok(C.cell_at(ctx, x, y, z))))
end

function world.random_vacant_cell() return (cell_at(ok(C.random_vacant_cell(ctx)))) end

function world.random_place()
  ok(C.random_place(ctx))
  return (vec_type(ctx.shared.x, ctx.shared.y, ctx.shared.z))
end

function world.random_direction()
  ok(C.random_direction(ctx))
  return (vec_type(ctx.shared.x, ctx.shared.y, ctx.shared.z))
end

function world.random_step()
  if board.is_grid then return steps[random_below(board.step_count) + 1] end
  ok(C.random_step(ctx))
  return (vec_type(ctx.shared.x, ctx.shared.y, ctx.shared.z))
end

function world.to_ticks(time) return (math.floor(proper_number("to_ticks", time) / model.time_step + 0.5)) end

function world.random_normal(mean, deviation)
  proper_number("random_normal", mean)
  return mean + not_negative("random_normal", deviation, "a standard deviation") * ok(C.random_normal(ctx))
end

function world.stop(reason)
  reason = reason == nil and "a script called world.stop" or reason
  if type(reason) ~= "string" or #reason > 1000 then errors.argument("stop", "a reason, as a line of text", reason) end
  ok(C.stop(ctx, reason, #reason))
end

local names =
  { "tick", "time", "time_step", "size", "space", "params", "state", "tables", "date", unpack(errors.names(world)) }

setmetatable(world, {
  __metatable = false,
  __index = function(_, key)
    require_world()
    if key == "tick" then
      return ctx.shared.tick
    elseif key == "time" then
      return ctx.shared.time
    elseif key == "date" then
      return (date())
    end
    return errors.unknown("the world has no", key, names, nil, hints.world)
  end,
})
guards.frozen[world] = "keep what changes in `world.state`, declared under `state` in the rules script"
errors.known[world] = "the world (its functions take a dot, not a colon)"

---@param holder Holder
---@param where string
---@return table
local function params_of(holder, where)
  local params = setmetatable({}, {
    __metatable = false,
    __index = function(_, key)
      if holder ~= model.world and rawget(world.params, key) ~= nil then
        errors.raise(
          "`" .. key .. "` is the scenario's parameter, not the species'",
          { note = "write world.params." .. key }
        )
      end
      errors.unknown("there is no parameter", key, holder.params, "parameters are declared under `params` in " .. where)
    end,
  })
  guards.frozen[params] = PARAMS_ARE_FIXED
  return params
end

---@param params table
---@param holder Holder
---@param species integer
local function read_params(params, holder, species)
  for position, name in ipairs(holder.params) do
    local value = values.receive(C.param(ctx, species, position - 1))
    if type(value) == "table" then guards.frozen[value] = PARAMS_ARE_FIXED end
    rawset(params, name, value)
  end
end

return {
  global = world,
  names = names,

  bind = function(description)
    for species, holder in pairs(model.species) do
      model.params[species] = params_of(holder, "the species' script")
    end
    world.params = params_of(model.world, "the scenario")
    world.state = fields.of_world()
    world.tables = data.bind(description.tables)
    world.space = model.space
    world.time_step = model.time_step
    world.size = vec_type(unpack(model.size))
  end,

  read_params = function()
    for species, holder in pairs(model.species) do
      read_params(model.params[species], holder, species)
    end
    read_params(world.params, model.world, WORLD)
  end,
}
