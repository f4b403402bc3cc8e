-- The length of a table, the same in every run even if it has holes.
--
-- Lua may give any place before a nil. Which one depends on the table's layout, and once an entry has been
-- removed, that depends on hashes which differ by process. So such a table's length is followed here.
local new_table = require("table.new")

local rawget, type = rawget, type

local sequences = {}

---For each table that has lost an entry: its last known length, and how many it has lost since it was counted.
---@type table<table, number>, table<table, number>
local lengths, removals = setmetatable({}, { __mode = "k" }), setmetatable({}, { __mode = "k" })
---The most entries that each of them may have held at once.
---@type table<table, number>
local peaks = setmetatable({}, { __mode = "k" })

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

  local last = lengths[value]
  if not last then return (raw_length(value)) end
  if ends_at(value, last) then return last end
  -- One step, as after a push or a pop, needs no loop.
  last = last > 0 and rawget(value, last) == nil and last - 1 or last + 1
  if not ends_at(value, last) then last = nearest_end(value, last) end
  lengths[value] = last
  return last
end

---An empty table with room for a short list.
---@return table
function sequences.roomy() return (new_table(12, 0)) end

---Called before nil is stored in a table.
---@param entries table
function sequences.before_removal(entries)
  local removed = removals[entries]
  if not removed then lengths[entries] = raw_length(entries) end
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
