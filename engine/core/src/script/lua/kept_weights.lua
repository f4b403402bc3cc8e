-- Sums of weights that are kept from one `world.pick` to the next, for as long as nothing has changed them.
local ffi = require("ffi")
local guards = require("guards")
local model = require("model")
local native = require("native")

local C, ctx, ok, agent_type, READ_WRITE = native.C, native.ctx, native.ok, native.agent_type, native.READ_WRITE
local istype, metatable_of, rawequal, type = ffi.istype, debug.getmetatable, rawequal, type
local attributes, frozen, watch, watched_changes = model.attributes, guards.frozen, guards.watch, guards.watched_changes

local kept_weights = {}

---A question that has been asked in this turn.
---@class KeptWeights
---@field source table The list of weights, or the agents whose field they are.
---@field field string|false
---@field length number
---@field tree number[]|false
---@field changes number The count of changes to watched tables, when the tree was made.
---@field writes number The same for agents' fields.
---@field first_unborn number

local MOST_KEPT = 4
---@type KeptWeights[]
local kept = {}
for place = 1, MOST_KEPT do
  kept[place] = { source = {}, field = false, length = 0, tree = false, changes = 0, writes = 0, first_unborn = 0 }
end
local asked = { turn = -1, count = 0 }

---For the lists that no script can change.
---@type table<table, number[]>
local lasting = setmetatable({}, { __mode = "k" })

---@param source table
---@param field string|false
---@return KeptWeights?
local function find(source, field)
  if asked.turn ~= ctx.shared.turn then
    asked.turn, asked.count = ctx.shared.turn, 0
  end
  for place = 1, math.min(asked.count, MOST_KEPT) do
    if rawequal(kept[place].source, source) and kept[place].field == field then return kept[place] end
  end
end

---@param entry KeptWeights
---@param length number
---@return boolean
local function still_holds(entry, length)
  if entry.length ~= length or entry.changes ~= watched_changes() then return false end
  if not entry.field then return true end
  entry.writes = ok(C.writes_if_only_to_newborns(ctx, entry.writes, entry.first_unborn))
  return entry.writes >= 0
end

---Has every change to the weights told of, and says whether it could.
---@param entry KeptWeights
---@return boolean
local function watch_weights(entry)
  if entry.field then
    local attribute = ctx.shared.mode == READ_WRITE and attributes[entry.field]
    if not attribute then return false end
    for place = 1, entry.length do
      if not istype(agent_type, entry.source[place]) then return false end
    end
    entry.writes = ok(C.watch_field(ctx, attribute))
    entry.first_unborn = ctx.shared.x
  end
  watch(entry.source)
  entry.changes = watched_changes()
  return not entry.field or entry.writes >= 0
end

---The tree of sums for some weights, and whether it is being kept.
---@param items any
---@param length number
---@param weights any
---@param make fun(items: any, length: number, weights: any, old: number[]|false): number[] It may reuse an old one.
---@return number[], boolean
function kept_weights.tree(items, length, weights, make)
  local field = type(weights) == "string" and weights
  local source = field and items or weights
  if type(source) ~= "table" or metatable_of(source) then return make(items, length, weights, false), false end
  if frozen[source] and not field then
    -- Making it is not charged for, since whether that has been done yet depends on the thread.
    local fuel = ctx.shared.fuel
    lasting[source] = lasting[source] or make(items, length, weights, {})
    ctx.shared.fuel = fuel
    return lasting[source], true
  end

  local entry = find(source, field)
  if not entry then
    entry, asked.count = kept[asked.count % MOST_KEPT + 1], asked.count + 1
    entry.source, entry.field, entry.tree = source, field, false
    return make(items, length, weights, false), false
  end
  local old = entry.tree
  if old and still_holds(entry, length) then return old, true end
  entry.tree = false
  local tree = make(items, length, weights, old)
  -- An item's metamethod may have asked other questions meanwhile.
  entry.source, entry.field, entry.length = source, field, length
  entry.tree = watch_weights(entry) and tree
  return tree, entry.tree ~= false
end

return kept_weights
