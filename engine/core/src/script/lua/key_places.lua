-- Where each key was last found in a map. Agents' maps tend to have the same keys, and a key that has been read
-- is often set next. So an entry can mostly be reached with no search, and no call.
local ffi = require("ffi")
local handles = require("handles")
local heap = require("heap")
local native = require("native")

local ctx, agent_type, istype, type = native.ctx, native.agent_type, ffi.istype, type
local band, byte, tobit, known_text, id_of = bit.band, string.byte, bit.tobit, heap.known_text, handles.id
local count_of, key_at = heap.count, heap.key
local AGENT, NUMBER, TEXT, learn_text = heap.AGENT, heap.NUMBER, heap.TEXT, heap.learn_text

local key_places = {}

local COUNT = 1024
-- A pointer alone would not keep its array alive.
key_places.array = ffi.new("int32_t[?]", COUNT)
local places = key_places.array + 0

---Keys that share one only lose time.
---@param slot integer
---@param key any
---@return integer
local function hash(slot, key)
  local number = 0
  if type(key) == "number" then
    number = tobit(key)
  elseif type(key) == "string" then
    number = #key > 0 and 31 * byte(key, 1) + 7 * #key + byte(key, -1) or 0
  elseif istype(agent_type, key) then
    number = key._faunarium_row
  end
  return (band(number + 331 * slot, COUNT - 1))
end

---@param held any One of a map's keys.
---@param key any
---@return boolean
local function is_key(held, key)
  if type(key) == "number" then return held.tag == NUMBER and held.number == key end
  if type(key) == "string" then return held.tag == TEXT and known_text(held) == key end
  return istype(agent_type, key) and held.tag == AGENT and held.id == id_of(key)
end

---The value of a key, if that lies where it last did. Valid until the next engine call.
---@param map any
---@param slot integer
---@param key any
---@return any
function key_places.value(map, slot, key)
  local place = places[hash(slot, key)]
  if place >= count_of(map) then return nil end
  local held = key_at(map, place)
  return is_key(held, key) and held + 1 or nil
end

---Called when the engine has just found a key.
---@param map any
---@param slot integer
---@param key any
function key_places.note(map, slot, key)
  local place = ctx.shared.last_entry
  places[hash(slot, key)] = place
  if type(key) == "string" then learn_text(key_at(map, place), key) end
end

return key_places
