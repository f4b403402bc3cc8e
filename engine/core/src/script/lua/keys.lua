-- What may be a table's key, and the order in which `pairs` gives keys.
local errors = require("errors")
local ffi = require("ffi")
local guards = require("guards")
local id_of = require("handles").id
local merge_sort = require("merge_sort")
local native = require("native")
local sequences = require("sequences")
local warnings = require("warnings")

local ctx, agent_type, vec_type, cell_type = native.ctx, native.agent_type, native.vec_type, native.cell_type
local burn, frozen, istype, type = guards.burn, guards.frozen, ffi.istype, type
local data_row_type, link_type, list_type = native.data_row_type, native.link_type, native.list_type
local map_type, record_type, roomy = native.map_type, native.record_type, sequences.roomy

local BY_IDENTITY = "two equal ones are different keys to Lua: use cell.id, or tostring(v)"
local AGENT, OBJECT = 3, 5
local RANKS = { number = 1, string = 2, boolean = 4 }

local keys = {}

---Tables and functions go in the order in which each was first made a key, since their addresses differ by run.
---@type table<any, number>
local serials = setmetatable({}, { __mode = "k" })
local last_serial, last_while_loading = 0, 0
local turn, last_before_turn = -1, 0

---@param object any
local function give_serial(object)
  if ctx.shared.turn ~= turn then
    turn, last_before_turn = ctx.shared.turn, last_serial
  end
  local serial = serials[object]
  -- What an earlier turn did on this thread must not show.
  if serial and (serial <= last_while_loading or serial > last_before_turn) then return end
  last_serial = last_serial + 1
  serials[object] = last_serial
  if ctx.shared.mode == native.LOADING then last_while_loading = last_serial end
end

---@param key any
---@return integer
local function rank(key) return RANKS[type(key)] or istype(agent_type, key) and AGENT or OBJECT end

---@param key any
---@return boolean
local function is_a_place(key) return type(key) == "cdata" and (istype(vec_type, key) or istype(cell_type, key)) end

---@param key any
---@return any
local function admit(key)
  local kind = type(key)
  if kind == "string" then
    -- What the collector takes from a weak table differs by run, so no table is weak. rewrite/ does the same.
    return key == "__mode" and "_faunarium_mode" or key
  elseif kind == "table" or kind == "function" or kind == "thread" or (kind == "cdata" and rank(key) == OBJECT) then
    if istype(list_type, key) or istype(map_type, key) then
      warnings.warn("a list or a map is the key of a table", "each read of a field is another key: use table.concat")
    elseif istype(record_type, key) then
      warnings.warn("a record is the key of a table", "each read of a record is another key: use one of its parts")
    elseif istype(data_row_type, key) then
      warnings.warn("a row is the key of a table", "each read of a row is another key: use one of its cells")
    end
    give_serial(key)
  end
  return key
end

---The key of `t[key] = value`.
---@param key any
---@return any
function keys.assigned(key)
  if is_a_place(key) then
    errors.raise(errors.describe(key) .. " cannot be the key of a table", { note = BY_IDENTITY })
  elseif type(key) == "cdata" and istype(link_type, key) then
    errors.raise("a link cannot be the key of a table", { note = "use the agent at its end, or give it a field" })
  end
  return (admit(key))
end

---The key of `{ [key] = value }`.
---@param key any
---@return any
function keys.constructed(key)
  if is_a_place(key) then warnings.warn("a vec or a cell is the key of a table", BY_IDENTITY) end
  return (admit(key))
end

---Numbers, then text, then agents by id, then false and true, then the rest.
---@param a any
---@param b any
---@return boolean
local function before(a, b)
  local kind = rank(a)
  if kind ~= rank(b) then
    return kind < rank(b)
  elseif kind == AGENT then
    return id_of(a) < id_of(b)
  elseif kind == OBJECT then
    return serials[a] < serials[b]
  elseif kind == RANKS.boolean then
    return b and not a
  end
  return a < b
end

---@param entries table
---@param count number
local function charge_for_a_pass(entries, count)
  -- Counting changes what `room` knows, which must stay as it is for a frozen table.
  burn(count + (frozen[entries] and 0 or sequences.room(entries, count) / 64))
end

---@param entries table
---@return number
function keys.count(entries)
  local count = 0
  for _ in next, entries do
    count = count + 1
  end
  charge_for_a_pass(entries, count)
  return count
end

---The order of each frozen table, which need be found only once.
local orders = setmetatable({}, { __mode = "k" })

---@param entries table
---@return any[]
local function in_order(entries)
  if orders[entries] then return orders[entries] end
  local ordered, count, is_array = frozen[entries] and {} or roomy(), 0, true
  for key in next, entries do
    count = count + 1
    ordered[count], is_array = key, is_array and key == count
  end
  merge_sort(ordered, is_array and 0 or count, before)

  -- Fuel must not depend on the order in which Lua happened to give the keys, or on the cache.
  if frozen[entries] then
    orders[entries], frozen[ordered] = ordered, true
  else
    burn(3 * count)
    charge_for_a_pass(entries, count)
  end
  return ordered
end
keys.in_order = in_order
require("closures").lasting[before] = true

---For each table that `next` is going through: its keys when that began, and how far it has come.
---@type table<table, { keys: any[], position: integer, turn: number }>
local walks = setmetatable({}, { __mode = "k" })

---@param ordered any[]
---@param previous any
---@return integer
local function search_after(ordered, previous)
  local low, high = 1, #ordered + 1
  while previous ~= nil and low < high do
    local middle = math.floor((low + high) / 2)
    if before(previous, ordered[middle]) then
      high = middle
    else
      low = middle + 1
    end
  end
  return low
end

---As in plain Lua, a key that is added on the way may be missed.
---@param entries table
---@param previous any
---@return any
local function walk_on(entries, previous)
  local walk = walks[entries]
  -- A table may be an earlier turn's, emptied.
  if not (walk and walk.turn == ctx.shared.turn) then
    walk = { keys = in_order(entries), position = 0, turn = ctx.shared.turn }
  end
  local ordered = walk.keys
  local start = ordered[walk.position] == previous and walk.position + 1 or search_after(ordered, previous)
  for position = start, #ordered do
    if rawget(entries, ordered[position]) ~= nil then
      walks[entries], walk.position = walk, position
      return ordered[position]
    end
    guards.fuel()
  end
  walks[entries] = nil
end

---The first key after `previous`, or the first of all if that is nil.
---@param entries table
---@param previous any
---@return any
function keys.after(entries, previous)
  if previous ~= nil and rank(previous) == OBJECT and rawget(entries, previous) == nil then give_serial(previous) end
  if frozen[entries] then return in_order(entries)[search_after(in_order(entries), previous)] end

  if previous ~= nil then return (walk_on(entries, previous)) end

  walks[entries] = nil
  local first, count = nil, 0
  for key in next, entries do
    count = count + 1
    if first == nil or before(key, first) then first = key end
  end
  charge_for_a_pass(entries, count)
  return first
end

return keys
