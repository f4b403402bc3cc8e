-- The engine's memory and functions, and the C types that stand for its things in Lua.
local engine = require("engine")
local ffi = require("ffi")

-- Cells, links and groups are numbers cast to pointers, which are never followed, because LuaJIT never has to
-- allocate a pointer.
-- No script may write a name that begins with `_faunarium_`, so none reads where an agent is stored.
ffi.cdef([[
  struct context {};
  struct agent { const int32_t _faunarium_row; };
  struct glance { const int32_t _faunarium_row; };
  struct vec { const double x, y, z; };
  struct list { const int32_t _faunarium_row, _faunarium_slot; const double _faunarium_made; };
  struct map { const int32_t _faunarium_row, _faunarium_slot; const double _faunarium_made; };
  struct record {
    const int32_t _faunarium_row, _faunarium_slot, _faunarium_tag;
    int32_t _faunarium_copy;
    double _faunarium_key, _faunarium_seen;
  };
  struct data_table { const int32_t _faunarium_table, _faunarium_level, _faunarium_row; };
  struct data_row { const int32_t _faunarium_table, _faunarium_row; };
  struct exponent { double value; };
  struct cell;
  struct link;
  struct filtered_group;
]])
ffi.cdef("struct calls {" .. engine.call_members .. "};")

-- A trace would take a large struct in a local for a variable, and what a pointer leads to for an address that it
-- must first load. This way alone, it reaches each member with one instruction and knows that no two overlap.
ffi.metatype("struct context", { __index = { shared = engine.shared } })

---@class Native
---@field ctx any Its `shared` is `Shared` in shared.rs.
---@field C any The engine's functions. Each takes `ctx` first and gives NaN if it fails.
local native = {
  ctx = ffi.cast("struct context *", engine.shared),
  agent_type = ffi.typeof("struct agent"),
  glance_type = ffi.typeof("struct glance"),
  vec_type = ffi.typeof("struct vec"),
  list_type = ffi.typeof("struct list"),
  map_type = ffi.typeof("struct map"),
  record_type = ffi.typeof("struct record"),
  data_table_type = ffi.typeof("struct data_table"),
  data_row_type = ffi.typeof("struct data_row"),
  cell_type = ffi.typeof("struct cell *"),
  link_type = ffi.typeof("struct link *"),
  group_type = ffi.typeof("struct group *"),
  filtered_type = ffi.typeof("struct filtered_group *"),
  LOADING = engine.LOADING,
  READ_WRITE = engine.READ_WRITE,
}

local ctx, cast, int32, tonumber = native.ctx, ffi.cast, ffi.typeof("int32_t"), tonumber

local function raise() error(ffi.string(ctx.shared.text, ctx.shared.text_length), 0) end

---Passes on the answer of an engine call, or raises its error.
---@param answer number
---@return number
function native.ok(answer)
  -- LuaJIT puts off a load until its use, even past a call that changes the memory, but never past a store.
  ctx.shared.has_called = 1
  if answer ~= answer then raise() end
  return answer
end

---The same for a call that makes no group and leaves no value behind, so that the next turn has nothing to clear.
---@param answer number
---@return number
function native.tidy(answer)
  ctx.shared.fence = 0
  if answer ~= answer then raise() end
  return answer
end

---@param high number
---@param low number
---@return any
local function uint64(high, low) return cast("uint64_t", high) * 2 ^ 32 + low end

local GAMMA = uint64(0x9E3779B9, 0x7F4A7C15)
local FIRST_MIX, SECOND_MIX = uint64(0xBF58476D, 0x1CE4E5B9), uint64(0x94D049BB, 0x133111EB)
local LOW_HALF = uint64(0, 0xFFFFFFFF)
local band, bxor, rshift, tobit, int64 = bit.band, bit.bxor, bit.rshift, bit.tobit, ffi.typeof("int64_t")
local is_compiled, LOADING = engine.jit, engine.LOADING

---`Stream::next`, with no call, which would cost twice as much.
---@return any
local function random_bits()
  local bits = ctx.shared.stream + GAMMA
  ctx.shared.stream = bits
  bits = bxor(bits, rshift(bits, 30)) * FIRST_MIX
  bits = bxor(bits, rshift(bits, 27)) * SECOND_MIX
  return (bxor(bits, rshift(bits, 31)))
end
native.random_bits = random_bits

---From 0 up to 1.
---@return number
function native.random_unit()
  if not is_compiled or ctx.shared.mode == LOADING then return (native.ok(native.C.random_unit(ctx))) end
  return tonumber(cast(int64, rshift(random_bits(), 11))) * 2 ^ -53
end

---A whole number from 0 to `count - 1`.
---@param count number Whole, and at least 1.
---@return number
function native.random_below(count)
  if not is_compiled or ctx.shared.mode == LOADING or count >= 2 ^ 31 then
    return (native.ok(native.C.random_below(ctx, count)))
  end
  -- The high half of a product of 128 bits, in two parts.
  local bits, factor = random_bits(), tobit(count)
  return (tobit(rshift(rshift(bits, 32) * factor + rshift(band(bits, LOW_HALF) * factor, 32), 32)))
end

---The number that a cell or a group was cast from.
---@param pointer any
---@return number
function native.address(pointer)
  return (tonumber(cast(int32, pointer))) --[[@as number]]
end

---The steps of a grid, row by row. Each is made once, since a loop that carries a new vec must allocate it.
native.grid_steps = {}
for y = -1, 1 do
  for x = -1, 1 do
    table.insert(native.grid_steps, native.vec_type(x, y, 0))
  end
end

---Completes `struct row`.
---@param words integer How many numbers follow the header.
function native.define_row(words)
  ffi.cdef(string.format("struct row { %s double words[%d]; };", engine.header_members, words))
end

---Wraps a table whose entries will not change, so that a trace looks its text keys up once, when compiled.
---A key that is missing is left to the interpreter.
---@param entries table
---@return any
function native.fixed(entries) return ffi.metatype(ffi.typeof("struct {}"), { __index = entries })() end

---The same, where a missing key gives false.
---@param entries table
---@return any
function native.constants(entries)
  return (native.fixed(setmetatable(entries, {
    __index = function() return false end,
  })))
end

---The same, where each key is given its value when first met.
---@param entries table
---@param value_for fun(key: any): any Not nil.
---@return any
function native.remembered(entries, value_for)
  return (
    native.fixed(setmetatable(entries, {
      __index = function(_, key)
        rawset(entries, key, value_for(key))
        return rawget(entries, key)
      end,
    }))
  )
end

-- As constants, a trace calls them directly.
local addresses = ffi.new("void *[?]", #engine.addresses, engine.addresses)
local calls = {}
for name in string.gmatch(engine.call_members, "%(%*([%w_]+)%)") do
  calls[name] = ffi.cast("struct calls *", addresses)[name]
end
native.C = native.constants(calls)

return native
