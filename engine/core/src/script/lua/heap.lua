-- Lists, maps and texts in fields, reached where the engine keeps them. See heap_layout.rs.
local engine = require("engine")
local ffi = require("ffi")
local native = require("native")

local C, ctx, cast, samples = native.C, native.ctx, ffi.cast, engine.samples
local band, rshift, tobit = bit.band, bit.rshift, bit.tobit
local READ_WRITE, WORLD = engine.READ_WRITE, engine.WORLD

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
  -- `Items` in base/items.rs. Only the low halves of its sizes are read, as every supported processor is little-endian.
  "struct items { struct value *all; int32_t length, _, gap; };",
  "struct value { union { uint8_t tag; char whole[" .. samples.size .. "];",
  at("double number", bytes_between(samples.number, samples.its_number)),
  at("uint8_t truth", bytes_between(samples.boolean, samples.its_truth)),
  at("double x, y, z", bytes_between(samples.vec, samples.its_vec)),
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
assert(bytes_between(items.all, samples.its_first) == 0 and items.length == samples.length, "a list is not a slice")
local first_key = sample("map").items.all
assert(bytes_between(first_key, samples.its_key) == 0, "a map is not laid out as a list is")

-- The two words before the items are the capacity and the count of sharers, which for this sample is 2.
local words = ffi.typeof("int64_t *")
local SHARERS = cast(words, items.all)[-1] == 2 and -1 or -2
assert(cast(words, items.all)[SHARERS] == 2 and cast(words, first_key)[SHARERS] == 1, "sharers are not counted")

for _, name in ipairs({ "number", "boolean", "vec", "agent", "text", "list", "map" }) do
  heap[string.upper(name)] = sample(name).tag
end

---A constant to a trace, once it is known.
local sizes = {}
local layout = native.constants(sizes)

---For each wide species, how many values its agents have. Those are apart from the rows: see wide_records.rs.
---@type table<integer, integer|false>
local wide_widths = {}

---The slots in which some holder has a list or a map whose items are checked.
---@type table<integer, true>
local checked_slots = {}

---@param holder Holder
local function note_checked_slots(holder)
  for _, field in ipairs(holder.fields) do
    if field.has_checked_items then
      checked_slots[field.slot], sizes.any_checked = true, true
    end
  end
end

---@param width integer How many values each row has.
---@param all_species Holder[]
---@param world Holder
function heap.bind(width, all_species, world)
  sizes.width, sizes.world_width, sizes.any_wide, sizes.any_checked = width, world.heap_width, false, false
  for position, species in ipairs(all_species) do
    wide_widths[position - 1] = species.is_wide and species.heap_width
    sizes.any_wide = sizes.any_wide or species.is_wide
    note_checked_slots(species)
  end
  note_checked_slots(world)
end

---One of the values of an agent or of the world. Valid until the next engine call.
---@param row integer
---@param slot integer
---@return any
function heap.value(row, slot)
  if row < 0 then return ctx.shared.state_heap + slot end
  if row == ctx.shared.buffered_row then return ctx.shared.own_heap + slot end
  if layout.any_wide and wide_widths[ctx.shared.rows[row].species] then
    return ctx.shared.wide_heap + (ctx.shared.rows[row].words[1] + slot)
  end
  return ctx.shared.heap + (row * layout.width + slot)
end

---Whether a row and a slot that a script may have made up lead to a value.
---@param row integer
---@param slot integer
---@return boolean
function heap.holds(row, slot)
  if row == WORLD then return slot >= 0 and slot < layout.world_width end
  if not (row >= 0 and row < ctx.shared.row_count and slot >= 0) then return false end
  local wide_width = layout.any_wide and wide_widths[ctx.shared.rows[row].species]
  if wide_width then return ctx.shared.rows[row].id ~= 0 and slot < wide_width end
  return slot < layout.width
end

---How many items a list has, or how many entries a map.
---@param container any
---@return integer
function heap.count(container) return (tobit(container.items.length - container.items.gap)) end

---@param list any
---@param index integer From 0.
---@return any
function heap.item(list, index) return list.items.all + list.items.gap + index end

---A key of a map. Its value follows it.
---@param map any
---@param index integer From 0.
---@return any
function heap.key(map, index) return map.items.all + 2 * tobit(map.items.gap + index) end

---Whether a number among the items of a list or a map may be replaced with no call. It must have some.
---@param container any
---@param slot integer
---@return boolean
function heap.is_open(container, slot)
  if ctx.shared.mode ~= READ_WRITE or layout.any_checked and checked_slots[slot] then return false end
  -- A checkpoint or another field may share them.
  return cast(words, container.items.all)[SHARERS] == 1
end

-- A short text lies wholly within its value, so those bytes stand for it.
local SHORT, SLOTS = 23, 4096
heap.SHORT_TEXT = SHORT
local known_array = ffi.new("struct { int64_t a, b, c; }[?]", SLOTS)
local known, texts = known_array + 0, require("table.new")(SLOTS, 0)
heap.known_array = known_array
local SCATTER = cast("uint64_t", 0x9E3779B9) * 2 ^ 32 + 0x7F4A7C15

---@param value any
---@return integer
local function slot_of(value) return band(tobit(rshift((value.a + value.b) * SCATTER, 52)), SLOTS - 1) end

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

local bytes_type = ffi.typeof("struct { int64_t a, b, c; }")

---How each text of a script's code would be stored, or false if not within its value.
local stored_forms = native.remembered({}, function(text)
  if #text > SHORT or native.ok(C.stored_text(ctx, text, #text)) == 0 then return false end
  local value = cast("struct value *", ctx.shared.text) --[[@as any]]
  return bytes_type(value.a, value.b, value.c)
end)

---@param value any One that holds text.
---@param text string
---@return string|true? # That text if it is the one held, and true if not. Nil if its bytes cannot tell.
function heap.match(value, text)
  local form = stored_forms[text]
  if not form then return nil end
  return value.a == form.a and value.b == form.b and value.c == form.c and text or true
end

return heap
