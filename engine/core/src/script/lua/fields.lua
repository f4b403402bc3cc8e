-- Reading and writing declared fields in place.
--
-- The accessors are generated as a chain of comparisons with each name, which a trace folds away.
local engine = require("engine")
local errors = require("errors")
local ffi = require("ffi")
local handles = require("handles")
local model = require("model")
local native = require("native")
local values = require("values")

local C, ctx, ok = native.C, native.ctx, native.ok
local istype, type, list_type = ffi.istype, type, native.list_type

local fields = {}

---Compiles the body of an accessor. It sees `locals` by name, and `by_TYPE` for each type.
---@param lines string[]
---@param operation "get"|"set"
---@param locals table<string, any>
---@return function
local function compile(lines, operation, locals)
  for name, field_type in pairs(values.types) do
    locals["by_" .. name] = field_type[operation]
  end
  local head = { "local locals = ..." }
  for name in pairs(locals) do
    head[#head + 1] = string.format("local %s = locals.%s", name, name)
  end
  local body = table.concat(lines, "\n") .. "\nreturn (otherwise(holder, key, value))"
  local code = table.concat(head, "\n") .. "\nreturn function(holder, key, value)\n" .. body .. "\nend"
  return assert(loadstring(code, "=faunarium/accessor"))(locals)
end

---For each name and type that some species declares, the slot in each species, or -1.
---@return { name: string, type: string, first: integer }[] variants, integer[] slots
local function gather_variants()
  local variants, slots, known = {}, {}, {}
  local count = #model.species_names + 1
  for species = 0, count - 1 do
    for _, field in ipairs(model.species[species] and model.species[species].fields or {}) do
      local key = field.type .. " " .. field.name
      if not known[key] then
        known[key] = #slots
        variants[#variants + 1] = { name = field.name, type = field.type, first = #slots }
        for _ = 1, count do
          slots[#slots + 1] = -1
        end
      end
      slots[known[key] + species + 1] = field.slot
    end
  end
  return variants, slots
end

---@param slots integer[]
---@param first integer
---@return integer?
local function common_slot(slots, first)
  for species = 1, #model.species_names do
    if slots[first + species + 1] ~= slots[first + 1] then return nil end
  end
  return slots[first + 1]
end

local AGENT_FIELD = [[
if key == %q then
  local row = row_of(holder, key)
  local slot = slots[%d + row.species]
  if slot >= 0 then return (by_%s(row.words, slot, holder._faunarium_row, key, value)) end
end]]

-- For a field that every species keeps in the same slot.
local COMMON_FIELD = [[
if key == %q then return (by_%s(row_of(holder, key).words, %d, holder._faunarium_row, key, value)) end]]

local CONSTRAINED_GENE = [[
if key == %q then
  local field = genes[%d][row_of(holder, key).species]
  if field then return set_gene(holder._faunarium_row, field, key, value) end
end]]

---@param index integer
---@param field integer
---@param name string
---@param value any
local function set_gene(index, field, name, value)
  if type(value) == "table" or istype(list_type, value) then
    values.push_container(name, value, false)
  elseif not values.push(value) then
    errors.assignment(name, "a value that the gene allows", value)
  end
  ok(C.set_gene(ctx, index, field))
end

---Lines that send a write to a constrained gene through the engine, and each one's field by species.
---@return string[] lines, table<integer, integer>[] genes
local function gene_writers()
  local lines, genes, numbers = {}, {}, {}
  for species, holder in pairs(model.species) do
    for position, field in ipairs(holder.fields) do
      if field.is_constrained and not numbers[field.name] then
        genes[#genes + 1] = {}
        numbers[field.name] = #genes
        lines[#lines + 1] = string.format(CONSTRAINED_GENE, field.name, #genes)
      end
      if field.is_constrained then genes[numbers[field.name]][species] = position - 1 end
    end
  end
  return lines, genes
end

local AGENT_METHOD = [[
if key == %q then
  local method = methods[%d][row_of(holder, key).species]
  if method then return method end
end]]

---Lines that find a species' own method, and each one's function by species.
---@return string[] lines, table<integer, function>[] methods
local function method_readers()
  local lines, methods, numbers = {}, {}, {}
  for species, holder in pairs(model.species) do
    for name, method in pairs(rawget(holder.declared, "methods") or {}) do
      if not numbers[name] then
        methods[#methods + 1] = {}
        numbers[name] = #methods
        lines[#lines + 1] = string.format(AGENT_METHOD, name, #methods)
      end
      methods[numbers[name]][species] = method
    end
  end
  return lines, methods
end

---Lines that read or write each field, and the slots that they look up.
---@return string[] lines, any slots
local function field_accessors()
  local variants, slots = gather_variants()
  local lines = {}
  for position, variant in ipairs(variants) do
    local slot = common_slot(slots, variant.first)
    if slot then
      lines[position] = string.format(COMMON_FIELD, variant.name, variant.type, slot)
    else
      lines[position] = string.format(AGENT_FIELD, variant.name, variant.first, variant.type)
    end
  end
  -- The pointer alone would not keep the array alive.
  fields.slots = ffi.new("int32_t[?]", #slots + 1, slots)
  return lines, ffi.cast("int32_t *", fields.slots)
end

---@param first string[]
---@param second string[]
---@return string[]
local function joined(first, second)
  local all = table.move(first, 1, #first, 1, {})
  return table.move(second, 1, #second, #all + 1, all)
end

---`__index` and `__newindex` for agents. Names that no species declares go to the two given.
---@param read_other fun(agent: any, key: any): any
---@param write_other fun(agent: any, key: any, value: any)
---@return function read, function write
function fields.of_agents(read_other, write_other)
  local field_lines, slots = field_accessors()

  local method_lines, methods = method_readers()
  local for_reading = { row_of = handles.readable, slots = slots, methods = methods, otherwise = read_other }
  local read = compile(joined(field_lines, method_lines), "get", for_reading)

  local gene_lines, genes = gene_writers()
  local for_writing =
    { row_of = handles.writable, slots = slots, genes = genes, set_gene = set_gene, otherwise = write_other }
  local write = compile(joined(gene_lines, field_lines), "set", for_writing)
  return read, write
end

---The value of `world.state`.
---@return any
function fields.of_world()
  local lines = {}
  for position, field in ipairs(model.world.fields) do
    local line = "if key == %q then return (by_%s(words(), %d, %d, key, value)) end"
    lines[position] = string.format(line, field.name, field.type, field.slot, engine.WORLD)
  end
  local function missing(_, key)
    local note = "the world's fields are declared under `state` in its rules script"
    errors.unknown("`world.state` has no field", key, errors.names(model.world.has), note)
  end
  local function readable()
    model.require_world()
    return ctx.state
  end
  local function writable()
    if ctx.mode ~= native.READ_WRITE then handles.refuse("change `world.state`") end
    return ctx.state
  end
  return ffi.metatype(ffi.typeof("struct {}"), {
    __index = compile(lines, "get", { words = readable, otherwise = missing }),
    __newindex = compile(lines, "set", { words = writable, otherwise = missing }),
  })()
end

return fields
