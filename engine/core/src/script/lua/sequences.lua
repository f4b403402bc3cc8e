-- Tables as lists: new ones, and a length that is the same in every run even if they have holes.
--
-- Lua may give any place before a nil. Which one depends on the table's layout, and once an entry has been
-- removed, that depends on hashes which differ by process. So such a table's length is followed here.
local clear = require("table.clear")
local native = require("native")
local new_table = require("table.new")

local ctx, LOADING = native.ctx, native.LOADING
local metatable_of, rawget, rawset, type = debug.getmetatable, rawget, rawset, type

local sequences = {}

---For each table that has lost an entry: its last known length, and how many it has lost since it was counted.
---@type table<table, number>, table<table, number>
local lengths, removals = setmetatable({}, { __mode = "k" }), setmetatable({}, { __mode = "k" })
---The most entries that each of them may have held at once.
---@type table<table, number>
local peaks = setmetatable({}, { __mode = "k" })

---Nothing outlasts a turn, so the first few lists of each are the last turn's, emptied. That spares the
---collector, and keeps them in the cache.
---@type table[]
local spares = setmetatable({}, { __mode = "v" })
local MOST_SPARES, LONGEST_SPARE = 16, 64
---Their layout depends on earlier turns, so their lengths are followed too: here, until one loses an entry.
---@type table<table, number>
local counts = setmetatable({}, { __mode = "k" })

local barrier = { [0.5] = 0 }

---@param entries table
---@return number
local function raw_length(entries)
  -- After a store by a number key, a trace asks again, where it would guess from an earlier answer.
  barrier[0.5] = barrier[0.5] + 1
  return #entries
end

---@param entries table
---@param last number
---@return boolean
local function ends_at(entries, last)
  return (last == 0 or rawget(entries, last) ~= nil) and rawget(entries, last + 1) == nil
end

---The end of the run of items that holds `last`, or else of the one before it.
---@param entries table
---@param last number
---@return number
local function nearest_end(entries, last)
  while last > 0 and rawget(entries, last) == nil do
    last = last - 1
  end
  while rawget(entries, last + 1) ~= nil do
    last = last + 1
  end
  return last
end

---`#`
---@param value any
---@param name? string What the script calls it.
---@return number
function sequences.length(value, name)
  local kind = type(value)
  if kind == "string" or kind == "cdata" then
    return #value
  elseif kind ~= "table" then
    error("attempt to get length of " .. (name and "'" .. name .. "', " or "") .. "a " .. kind .. " value", 0)
  end

  local followed = counts[value] and counts or lengths
  local last = followed[value]
  if not last then return (raw_length(value)) end
  if ends_at(value, last) then return last end
  -- One step, as after a push or a pop, needs no loop.
  last = last > 0 and rawget(value, last) == nil and last - 1 or last + 1
  if not ends_at(value, last) then last = nearest_end(value, last) end
  followed[value] = last
  return last
end

---The quick way to add to one of this turn's spare lists. Says whether it was one.
---@param items any
---@param item any Not nil.
---@return boolean
function sequences.append_to_spare(items, item)
  local count = counts[items]
  if not count or rawget(items, count + 1) ~= nil then return false end
  counts[items] = count + 1
  rawset(items, count + 1, item)
  return true
end

---The quick way to take the last item of a list that has lost one before. Gives nil if it cannot.
---@param items table
---@return any
function sequences.pop(items)
  local last = lengths[items]
  local item = last and last > 0 and rawget(items, last + 1) == nil and rawget(items, last)
  if not item then return nil end
  lengths[items], removals[items] = last - 1, removals[items] + 1
  rawset(items, last, nil)
  return item
end

---Adds an item after the last. A length that is followed is then known, and need not be sought.
---@param items table
---@param last number
---@param item any Not nil.
function sequences.append(items, last, item)
  if lengths[items] then lengths[items] = last + 1 end
  rawset(items, last + 1, item)
end

---An empty table that lasts for this turn, with room for a list.
---@param count? number How many items it is about to be given, if that is known.
---@return table
function sequences.roomy(count)
  local place = ctx.shared.tables_taken + 1
  if place > MOST_SPARES or ctx.shared.mode == LOADING or count and count > LONGEST_SPARE then
    return (new_table(count or 12, 0))
  end
  ctx.shared.tables_taken = place
  local spare = place <= ctx.shared.tables_kept and spares[place]
  -- One that has lost an entry has no count.
  if spare and counts[spare] and rawget(spare, LONGEST_SPARE + 1) == nil and not metatable_of(spare) then
    clear(spare)
  else
    spare = new_table(12, 0)
    spares[place], ctx.shared.tables_kept = spare, math.max(ctx.shared.tables_kept, place)
  end
  counts[spare] = count or 0
  return spare
end

---Called before nil is stored in a table.
---@param entries table
function sequences.before_removal(entries)
  local removed = removals[entries]
  if not removed then
    lengths[entries] = sequences.length(entries)
    if counts[entries] then counts[entries] = nil end
  end
  removals[entries] = (removed or 0) + 1
end

---How many slots `next` may have to pass, since a table keeps its room when it is emptied.
---@param entries table
---@param count number The entries that it has now.
---@return number
function sequences.room(entries, count)
  local removed = removals[entries]
  if not removed then return count end
  peaks[entries], removals[entries] = math.max(peaks[entries] or 0, count + removed), 0
  return peaks[entries]
end

return sequences
