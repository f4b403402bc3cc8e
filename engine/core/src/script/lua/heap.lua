-- Agents' lists, maps and texts, read where the engine keeps them. See heap_layout.rs.
local ffi = require("ffi")
local native = require("native")
local samples = require("engine").samples

local ctx, cast = native.ctx, ffi.cast

local heap = {}

---@param from any
---@param to any
---@return integer
local function bytes_between(from, to)
  return tonumber(cast("char *", to) - cast("char *", from)) --[[@as integer]]
end

---@param declaration string
---@param offset integer
---@return string # A member of a union.
local function at(declaration, offset)
  return string.format("struct { char before_%s[%d]; %s; };", string.match(declaration, "%w+$"), offset, declaration)
end

ffi.cdef(table.concat({
  -- The low half of the length, as every supported processor is little-endian.
  "struct items { struct value *first; int32_t length; };",
  "struct value { union { uint8_t tag; char whole[" .. samples.size .. "];",
  at("double number", bytes_between(samples.number, samples.its_number)),
  at("int32_t row", bytes_between(samples.agent, samples.its_row)),
  at("int64_t id", bytes_between(samples.agent, samples.its_id)),
  at("int64_t a, b, c", bytes_between(samples.text, samples.its_text)),
  at("struct items items", bytes_between(samples.list, samples.its_items)),
  "}; };",
}))

---@param name string
---@return any
local function sample(name) return cast("struct value *", samples[name]) end

local items = sample("list").items
assert(bytes_between(items.first, samples.its_first) == 0 and items.length == samples.length, "a list is not a slice")
local first_key = sample("map").items.first
assert(bytes_between(first_key, samples.its_key) == 0, "a map is not laid out as a list is")

for _, name in ipairs({ "number", "agent", "text", "list", "map" }) do
  heap[string.upper(name)] = sample(name).tag
end

---A constant to a trace, once it is known.
local sizes = {}
local layout = native.constants(sizes)

---For each wide species, how many values its agents have. Those are apart from the rows: see wide_records.rs.
---@type table<integer, integer|false>
local wide_widths = {}

---@param width integer How many values each row has.
---@param all_species { is_wide: boolean, heap_width: integer }[]
function heap.bind(width, all_species)
  sizes.width, sizes.any_wide = width, false
  for position, species in ipairs(all_species) do
    wide_widths[position - 1] = species.is_wide and species.heap_width
    sizes.any_wide = sizes.any_wide or species.is_wide
  end
end

---One of an agent's values, or nil for the world's. Valid until the next engine call.
---@param row integer
---@param slot integer
---@return any
function heap.value(row, slot)
  if row < 0 then return nil end
  if row == ctx.buffered_row then return ctx.own_heap + slot end
  if layout.any_wide and wide_widths[ctx.rows[row].species] then
    return ctx.wide_heap + (ctx.rows[row].words[1] + slot)
  end
  return ctx.heap + (row * layout.width + slot)
end

---Whether a row and a slot that a script may have made up lead to a value.
---@param row integer
---@param slot integer
---@return boolean
function heap.holds(row, slot)
  if not (row < ctx.row_count and slot >= 0) then return false end
  local wide_width = layout.any_wide and row >= 0 and wide_widths[ctx.rows[row].species]
  if wide_width then return ctx.rows[row].id ~= 0 and slot < wide_width end
  return slot < layout.width
end

-- A short text lies wholly within its value, so those bytes stand for it.
local SHORT, SLOTS = 23, 256
local known_array = ffi.new("struct { int64_t a, b, c; }[?]", SLOTS)
local known, texts = known_array + 0, require("table.new")(SLOTS, 0)
local band, rshift, tobit = bit.band, bit.rshift, bit.tobit
heap.known_array = known_array
local SCATTER = cast("uint64_t", 0x9E3779B9) * 2 ^ 32 + 0x7F4A7C15

---@param value any
---@return integer
local function slot_of(value) return band(tobit(rshift((value.a + value.b) * SCATTER, 56)), SLOTS - 1) end

---The text in a value, if that has been met lately.
---@param value any
---@return string?
function heap.known_text(value)
  local slot = slot_of(value)
  local entry = known + slot
  return entry.a == value.a and entry.b == value.b and entry.c == value.c and texts[slot] or nil
end

---@param value any
---@param text string What it holds.
function heap.learn_text(value, text)
  if #text > SHORT then return end
  local slot = slot_of(value)
  known[slot].a, known[slot].b, known[slot].c, texts[slot] = value.a, value.b, value.c, text
end

return heap
