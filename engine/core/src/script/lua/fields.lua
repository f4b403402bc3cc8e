-- Reading and writing declared fields in place.
--
-- Each name has a function of its own, in a table of constants, so a trace looks it up once.
local choices = require("choices")
local engine = require("engine")
local errors = require("errors")
local ffi = require("ffi")
local field_types = require("field_types")
local handles = require("handles")
local model = require("model")
local native = require("native")
local values = require("values")

local C, ctx, ok = native.C, native.ctx, native.ok
local istype, type = ffi.istype, type
local agent_type, glance_type, list_type = native.agent_type, native.glance_type, native.list_type
local copy, readable, writable = require("closures").copy, handles.readable, handles.writable

local fields = {}

---@alias Accessor fun(agent: any, key: any, value: any): any

---The species that declare a name with one type, each with its slot.
---@class Variant
---@field type string
---@field slots table<integer, integer>
---@field is_wide boolean Whether their fields are apart from their rows: see wide_records.rs.

---@return table<string, Variant[]>
local function gather_variants()
  local by_name, known = {}, {}
  for species = 0, #model.species_names do
    for _, field in ipairs(model.species[species] and model.species[species].fields or {}) do
      local is_wide = model.species[species].is_wide
      local key = field.type .. (is_wide and " wide " or " ") .. field.name
      if not known[key] then
        known[key] = { type = field.type, slots = {}, is_wide = is_wide }
        by_name[field.name] = by_name[field.name] or {}
        table.insert(by_name[field.name], known[key])
      end
      known[key].slots[species] = field.slot
    end
  end
  return by_name
end

---What all of some species have, if that is the same.
---@generic T
---@param by_species table<integer, T>
---@return T?
local function common(by_species)
  local _, first = next(by_species)
  for _, other in pairs(by_species) do
    if other ~= first then return nil end
  end
  return first
end

---A pointer alone would not keep its array alive.
local arrays = {}

---An array of a number for each species, and -1 for those that have none. Equal ones are one, so that a trace
---reads it once.
---@param numbers table<integer, integer>
---@return any
local function array_of(numbers)
  local all = {}
  for species = 0, #model.species_names do
    all[species + 1] = numbers[species] or -1
  end
  local key = table.concat(all, " ")
  if not arrays[key] then
    local array = ffi.new("int32_t[?]", #all, all)
    arrays[key] = { array, ffi.cast("int32_t *", array) }
  end
  return arrays[key][2]
end

---An array that is negative for the species that lack something, or false if none does.
---@param by_species table<integer, any>
---@return any
local function presence(by_species)
  local present, count = {}, 0
  for species in pairs(by_species) do
    present[species], count = 0, count + 1
  end
  return count <= #model.species_names and array_of(present)
end

-- These make accessors. Each is copied first, and so can capture nothing.

---@param access function
---@param row_of fun(agent: any, name: any): any
---@param otherwise Accessor
---@param present any
---@param slot integer
---@return Accessor
local function in_one_slot(access, row_of, otherwise, present, slot)
  return function(agent, key, value)
    local row = row_of(agent, key)
    if present and present[row.species] < 0 then return (otherwise(agent, key, value)) end
    return (access(row.words, slot, agent._faunarium_row, key, value))
  end
end

---@param access function
---@param row_of fun(agent: any, name: any): any
---@param otherwise Accessor
---@param slots any
---@param wide_context any `ctx` for wide species, and otherwise false.
---@return Accessor
local function in_various_slots(access, row_of, otherwise, slots, wide_context)
  return function(agent, key, value)
    local row, index = row_of(agent, key), agent._faunarium_row
    local slot = slots[row.species]
    if slot < 0 then return (otherwise(agent, key, value)) end
    local is_apart = wide_context and index ~= wide_context.shared.buffered_row
    return (access(is_apart and wide_context.shared.wide_words + row.words[0] or row.words, slot, index, key, value))
  end
end

---@param row_of fun(agent: any, name: any): any
---@param otherwise Accessor
---@param present any
---@param method function
---@return Accessor
local function one_method(row_of, otherwise, present, method)
  return function(agent, key)
    local row = row_of(agent, key)
    if present and present[row.species] < 0 then return (otherwise(agent, key)) end
    return method
  end
end

---@param value any
---@return Accessor
local function constant(value)
  return function() return value end
end

---@param value any
---@return Accessor
function fields.reader_of(value) return (copy(constant)(value)) end

---@param variant Variant
---@param operation "get"|"set"|"match"
---@param otherwise Accessor For the species that lack it.
---@return Accessor
local function accessor(variant, operation, otherwise)
  local access, row_of = field_types.by_name[variant.type][operation], operation == "set" and writable or readable
  local slot = not variant.is_wide and common(variant.slots)
  if slot then return (copy(in_one_slot)(access, row_of, otherwise, presence(variant.slots), slot)) end
  return (copy(in_various_slots)(access, row_of, otherwise, array_of(variant.slots), variant.is_wide and ctx))
end

---@param methods table<integer, function> By species.
---@param otherwise Accessor
---@return Accessor
local function method_reader(methods, otherwise)
  local method = common(methods)
  if method then return (copy(one_method)(readable, otherwise, presence(methods), method)) end
  return function(agent, key) return methods[readable(agent, key).species] or otherwise(agent, key) end
end

---A gene that does not allow every value is set by the engine.
---@param genes table<integer, integer> By species, its place among the fields.
---@param otherwise Accessor
---@return Accessor
local function gene_writer(genes, otherwise)
  return function(agent, key, value)
    local field = genes[writable(agent, key).species]
    if not field then return (otherwise(agent, key, value)) end
    if type(value) == "table" or istype(list_type, value) then
      values.push_container(key, value, false)
    elseif not values.push(value) then
      errors.assignment(key, "a value that the gene allows", value)
    end
    ok(C.set_gene(ctx, agent._faunarium_row, field))
  end
end

---@param all_choices table<integer, Choices> By species.
---@param write Accessor
---@return Accessor
local function choice_writer(all_choices, write)
  return function(agent, key, value)
    local declared = all_choices[writable(agent, key).species]
    if declared and not declared.has[value] then choices.check(declared, key, value) end
    return (write(agent, key, value))
  end
end

---By name, what each species has under it.
---@param of_holder fun(holder: Holder): table<string, any>
---@return table<string, table<integer, any>>
local function by_name(of_holder)
  local named = {}
  for species, holder in pairs(model.species) do
    for name, value in pairs(of_holder(holder)) do
      named[name] = named[name] or {}
      named[name][species] = value
    end
  end
  return named
end

---@param holder Holder
---@return table<string, integer>
local function constrained_genes(holder)
  local genes = {}
  for position, field in ipairs(holder.fields) do
    if field.is_constrained then genes[field.name] = position - 1 end
  end
  return genes
end

---Copied too.
---@param accessors any
---@param missing Accessor
---@param type_of fun(value: any): string
---@return Accessor
local function dispatching(accessors, missing, type_of)
  return function(holder, key, value)
    local access = type_of(key) == "string" and accessors[key] or missing
    return (access(holder, key, value))
  end
end

---@param accessors table<string, Accessor>
---@param missing Accessor
---@return Accessor
function fields.dispatcher(accessors, missing)
  local constants = native.constants(accessors)
  return (copy(dispatching)(constants, missing, type))
end

local function unknown() return nil end

---By name, for the fields that hold text.
---@type table<string, Accessor>
local matchers = {}
local matcher_named = native.remembered(matchers, function() return unknown end)

---Stands for `holder[name]` where that is compared with a text: see rewrite/operators.rs.
---@param holder any
---@param name string
---@param text string
---@return string|true? # That text, or true for any other. Nil if the field must be read.
function fields.matched(holder, name, text)
  if not (istype(agent_type, holder) or istype(glance_type, holder)) then return nil end
  return (matcher_named[name](holder, name, text))
end

---`__index` and `__newindex` for agents. What species declare is laid over what is built in.
---@param readers table<string, Accessor>
---@param writers table<string, Accessor>
---@param missing { get: Accessor, set: Accessor }
---@return function read, function write
function fields.of_agents(readers, writers, missing)
  for name, methods in pairs(by_name(function(holder) return rawget(holder.declared, "methods") or {} end)) do
    readers[name] = method_reader(methods, readers[name] or missing.get)
  end
  for name, variants in pairs(gather_variants()) do
    for _, variant in ipairs(variants) do
      readers[name] = accessor(variant, "get", readers[name] or missing.get)
      writers[name] = accessor(variant, "set", writers[name] or missing.set)
      if variant.type == "text" and engine.jit then matchers[name] = accessor(variant, "match", matchers[name]) end
    end
  end
  for name, genes in pairs(by_name(constrained_genes)) do
    writers[name] = gene_writer(genes, writers[name])
  end
  choices.bind()
  for name, all_choices in pairs(by_name(choices.of)) do
    writers[name] = choice_writer(all_choices, writers[name])
  end
  return fields.dispatcher(readers, missing.get), fields.dispatcher(writers, missing.set)
end

---The value of `world.state`.
---@return any
function fields.of_world()
  local readers, writers, WORLD = {}, {}, engine.WORLD
  local all_choices = choices.of(model.world)
  for _, field in ipairs(model.world.fields) do
    local declared = all_choices[field.name]
    local get, set, slot = field_types.by_name[field.type].get, field_types.by_name[field.type].set, field.slot
    readers[field.name] = function()
      model.require_world()
      return (get(ctx.shared.state, slot, WORLD))
    end
    writers[field.name] = function(_, key, value)
      if ctx.shared.mode ~= native.READ_WRITE then handles.refuse("change `world.state`") end
      if declared and not declared.has[value] then choices.check(declared, key, value) end
      set(ctx.shared.state, slot, WORLD, key, value)
    end
  end
  local function missing(_, key)
    local note = "the world's fields are declared under `state` in its rules script"
    errors.unknown("`world.state` has no field", key, errors.names(model.world.has), note)
  end
  local metatable = { __index = fields.dispatcher(readers, missing), __newindex = fields.dispatcher(writers, missing) }
  return ffi.metatype(ffi.typeof("struct {}"), metatable)()
end

return fields
