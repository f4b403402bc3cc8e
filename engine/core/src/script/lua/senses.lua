-- An agent's methods for finding others, for the ground under it, and for chance.
local cellmates = require("cellmates")
local errors = require("errors")
local ffi = require("ffi")
local groups = require("groups")
local handles = require("handles")
local model = require("model")
local native = require("native")
local warnings = require("warnings")

local board = model.board
local C, ctx, ok, group_type = native.C, native.ctx, native.ok, native.group_type
local actor, asker, find, member = handles.actor, handles.asker, handles.find, handles.member
local cast, kind_of, layer_of, radius_of = ffi.cast, model.kind, model.layer, groups.radius
local not_negative, number = errors.not_negative, errors.number
local agent_type, istype, random_unit = native.agent_type, ffi.istype, native.random_unit
local cells_near, vec_type = groups.cells_near, native.vec_type
local cell_at, note_cellmates, tidy = handles.cell, cellmates.note, native.tidy
local cell_number, is_compiled, tobit, READ_WRITE =
  model.cell_number, require("engine").jit, bit.tobit, native.READ_WRITE

local methods = {}

function methods.nearby(me, kind, radius)
  local row = asker(me, "nearby")
  kind, radius = kind_of("nearby", kind), radius_of("nearby", radius)
  return radius == 0 and note_cellmates(row, find(me), kind) or cast(group_type, ok(C.nearby(ctx, row, kind, radius)))
end

---True only where `sees_nobody` in query/nearest.rs is. It makes no call.
---@param row any
---@param kind integer
---@param radius number
---@return boolean
local function sees_nobody(row, kind, radius)
  if not (is_compiled and board.columns and kind < board.species_count) then return false end
  if ctx.shared.mode ~= READ_WRITE then return false end
  local clearances = ctx.shared.upkeep[kind].clearances
  return clearances ~= nil and radius >= 2 and radius <= clearances[cell_number(tobit(row.x), tobit(row.y))]
end

function methods.nearest(me, kind, radius)
  local row = asker(me, "nearest")
  kind, radius = kind_of("nearest", kind), radius_of("nearest", radius)
  if sees_nobody(find(me), kind, radius) then return nil end
  return (member(ok(C.nearest_agent(ctx, row, kind, radius))))
end

function methods.can_see(me, target)
  return ok(C.can_see(ctx, asker(me, "can_see"), handles.place("can_see", target))) ~= 0
end

function methods.cell(me, offset)
  local index = asker(me, "cell")
  if offset ~= nil then
    if not istype(vec_type, offset) then errors.argument("cell", "a vec", offset) end
    return (cell_at(ok(C.cell_beside(ctx, index, offset.x, offset.y, offset.z))))
  end
  local row = find(me)
  if board.columns then return (cell_at(row.y * board.columns + row.x)) end
  return (cell_at(ok(C.cell_at(ctx, row.x, row.y, row.z))))
end

function methods.cells(me, radius)
  asker(me, "cells")
  return (cells_near(me, radius))
end

function methods.sense(me, layer)
  asker(me, "sense")
  local row, index = find(me), layer_of("sense", layer)
  local cell = board.columns and row.y * board.columns + row.x or ok(C.cell_at(ctx, row.x, row.y, row.z))
  if cell < 0 then return 0 end
  local value = ctx.shared.layers[index][cell]
  if value == value then return value end
  return nil
end

function methods.gradient(me, layer)
  asker(me, "gradient")
  local row, index = find(me), layer_of("gradient", layer)
  local cell = ok(C.cell_at(ctx, row.x, row.y, row.z))
  if cell < 0 then return (vec_type(0, 0, 0)) end
  if ok(C.gradient(ctx, cell, index)) == 0 then return nil end
  return (vec_type(ctx.shared.x, ctx.shared.y, 0))
end

function methods.take(me, layer, amount)
  local row, index = actor(me, "take"), layer_of("take", layer)
  not_negative("take", amount, "an amount")
  return row and tidy(C.take(ctx, row, index, amount)) or 0
end

function methods.deposit(me, layer, amount)
  local row, index = actor(me, "deposit"), layer_of("deposit", layer)
  not_negative("deposit", amount, "an amount")
  return row and tidy(C.deposit(ctx, row, index, amount)) or 0
end

function methods.chance(me, probability)
  if not istype(agent_type, me) then errors.receiver("chance", "me") end
  local drawn = random_unit()
  if number("chance", probability) < 0 or probability > 1 then
    local note = "divide a percentage by 100; if more than 1 is meant as certain, write math.clamp(p, 0, 1)"
    note = probability < 0 and "if less than 0 is meant as never, write math.clamp(p, 0, 1)" or note
    warnings.warn("`chance` takes a probability from 0 to 1", note, probability)
  end
  return drawn < probability
end

return { methods = methods }
