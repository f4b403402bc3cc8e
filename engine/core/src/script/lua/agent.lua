-- What every agent has: its properties, and the built-in methods, gathered from their files.
local errors = require("errors")
local ffi = require("ffi")
local field_types = require("field_types")
local fields = require("fields")
local handles = require("handles")
local hints = require("hints")
local model = require("model")
local native = require("native")
local sequences = require("sequences")

local C, ctx, ok, vec_type = native.C, native.ctx, native.ok, native.vec_type
local find, readable, asker = handles.find, handles.readable, handles.asker
local species_names, params = model.species_names, model.params
local check_vec, writable = field_types.check_vec, handles.writable

local PROPERTIES = { "id", "species", "age", "generation", "alive", "pos", "vel", "x", "y", "z" }

local methods = {}

function methods.is(me, kind)
  asker(me, "is")
  if kind == nil then errors.argument("is", "a species, a tag or a list of them", kind) end
  model.kind("is", kind)
  local is = model.species[find(me).species].is
  if type(kind) == "string" then return is[kind] == true end
  for index = 1, sequences.length(kind) do
    if is[kind[index]] then return true end
  end
  return false
end

function methods.has(me, name)
  asker(me, "has")
  if type(name) ~= "string" then errors.argument("has", "the name of a field or method", name) end
  return model.species[find(me).species].has[name] == true
end

function methods.params(me)
  asker(me, "params")
  return params[find(me).species]
end

for _, file in ipairs({ "motion", "paths", "senses", "life", "given", "networks", "timers", "alleles", "player" }) do
  for name, method in pairs(require(file).methods) do
    methods[name] = method
  end
end
local method_names = errors.names(methods)

---@param agent any
---@param key any
---@param with_methods boolean
local function missing(agent, key, with_methods)
  local species = model.species[readable(agent, key).species]
  local choices, note = errors.names(species.has), "fields are declared under `state` or `genes`"
  for _, names in ipairs({ PROPERTIES, with_methods and method_names or {} }) do
    table.move(names, 1, #names, #choices + 1, choices)
  end
  if type(key) == "string" and rawget(params[find(agent).species], key) ~= nil then
    choices, note = {}, "`" .. key .. "` is a parameter: write p." .. key
  end
  local article = string.find(species.name, "^[AEIOaeio]") and "an " or "a "
  errors.unknown(article .. species.name .. " has no field", key, choices, note, hints.agent)
end

---@type table<string, Accessor>
local readers = {
  vel = function(agent, key)
    local row = readable(agent, key)
    return (vec_type(row.vx, row.vy, row.vz))
  end,
  pos = function(agent, key)
    local row = readable(agent, key)
    return (vec_type(row.x, row.y, row.z))
  end,
  alive = function(agent)
    local row = find(agent)
    return row and row.alive ~= 0 or false
  end,
  id = handles.id,
  species = function(agent, key) return species_names[readable(agent, key).species] end,
  age = function(agent, key) return ctx.shared.tick - readable(agent, key).born end,
}
for _, name in ipairs({ "generation", "x", "y", "z" }) do
  readers[name] = function(agent, key) return readable(agent, key)[key] end
end
for name, method in pairs(methods) do
  readers[name] = fields.reader_of(method)
end

---@type table<string, Accessor>
local writers = {}
for _, name in ipairs(PROPERTIES) do
  local note = (name == "pos" or #name == 1) and "move with me:move(v) or me:move_to(v)" or nil
  if name == "species" then note = "write me:become(species)" end
  writers[name] = function() errors.raise("`" .. name .. "` is read-only", { note = note }) end
end

function writers.vel(agent, key, value)
  check_vec(key, value)
  local row = writable(agent, key)
  row.vx, row.vy, row.vz = value.x, value.y, value.z
  if ctx.shared.watches_moves ~= 0 then ok(C.note_write(ctx, agent._faunarium_row)) end
end

local agent = { methods = methods, properties = PROPERTIES }

---Gives agents their fields, once the model is known.
function agent.bind()
  local index, newindex = fields.of_agents(readers, writers, {
    get = function(holder, key) missing(holder, key, true) end,
    set = function(holder, key) missing(holder, key, false) end,
  })
  ffi.metatype(native.glance_type, { __index = index, __newindex = newindex })
  ffi.metatype(native.agent_type, { __index = index, __newindex = newindex, __concat = require("text").join })
end

return agent
