-- Births, deaths and changes of species.
local errors = require("errors")
local ffi = require("ffi")
local given = require("given")
local handles = require("handles")
local keys = require("keys")
local model = require("model")
local native = require("native")
local values = require("values")

local C, ctx, ok, agent_type = native.C, native.ctx, native.ok, native.agent_type
local actor, at, find, istype, type = handles.actor, handles.at, handles.find, ffi.istype, type
local params, tidy = model.params, native.tidy
local place, species_named, finish_with_options = handles.place, model.species_named, given.finish_birth

local GREATEST_AGE = 1e15

local methods, world = {}, {}
local life = { methods = methods, world = world }

---Each species' `init` and `born`, or false.
local inits, borns = {}, {}

function life.bind()
  for species, holder in pairs(model.species) do
    inits[species] = rawget(holder.declared, "init") or false
    borns[species] = rawget(holder.declared, "born") or false
  end
end

---Where a newcomer is asked to appear, if anywhere.
---@param name string
---@param options any
---@return 0|1 placed, number x, number y, number z
local function wanted_place(name, options)
  if type(options) ~= "table" then
    errors.argument(name, "a table such as { at = place }", options)
  elseif options.at == nil then
    return 0, 0, 0, 0
  end
  return 1, place("at", options.at)
end

---@param parent any
---@param index number
---@param options? table
---@return any
local function finish_birth(parent, index, options)
  if index < 0 then return nil end
  local child = at(index)
  local species = ctx.shared.rows[index].species
  local born = borns[species]
  if options then
    finish_with_options(born, child, parent, params[species], options)
  elseif born then
    born(child, parent, params[species])
  end
  return child
end

function methods.reproduce(me, options)
  local row = actor(me, "reproduce")
  if options == nil then return row and finish_birth(me, tidy(C.reproduce_plainly(ctx, row))) end
  local placed, x, y, z = wanted_place("reproduce", options)
  local mate = options.mate
  if mate ~= nil and not istype(agent_type, mate) then errors.assignment("mate", "an agent", mate) end
  local mate_row = mate and handles.asker(mate, "mate") or -1
  local generation = options.generation
  if generation ~= nil and not (errors.number("generation", generation) % 1 == 0 and generation >= 1) then
    errors.assignment("generation", "a whole number, 1 or more", generation)
  end
  local child = row and ok(C.reproduce(ctx, row, mate_row, placed, x, y, z))
  if generation and child and child >= 0 then ok(C.set_generation(ctx, child, generation)) end
  return child and finish_birth(me, child, options)
end

function methods.mutate(me, gene)
  local row = actor(me, "mutate")
  if type(gene) ~= "string" then errors.argument("mutate", "the name of a gene", gene) end
  if row then ok(C.mutate(ctx, row, gene, #gene)) end
end

---Runs `init` for the agent in the queue, which a scenario or a command gives values under these names.
---@param names string[]
function life.init_with_given(names)
  if ok(C.next_turn(ctx)) < 0 then return end
  local species, options = ctx.shared.species, {}
  for position, name in ipairs(names) do
    options[name] = values.receive(C.given_value(ctx, position - 1))
  end
  given.run_init(inits[species], handles.own, params[species], options)
end

function world.spawn(name, options)
  local species, placed, x, y, z = species_named("spawn", name), 0, 0, 0, 0
  if options ~= nil then
    placed, x, y, z = wanted_place("spawn", options)
  end
  local age = options and options.age
  if age ~= nil and not (type(age) == "number" and age >= 0 and age <= GREATEST_AGE) then
    errors.assignment("age", "from 0 to 10^15 ticks", age)
  end
  local index = ok(C.spawn(ctx, species, placed, x, y, z))
  if index < 0 then return nil end
  if age then ok(C.set_age(ctx, index, age)) end
  local agent, init = at(index), inits[species]
  if options then
    given.finish_spawn(init, agent, params[species], options)
  elseif init then
    init(agent, params[species])
  end
  return agent
end

---A value with a table for each view in it, since a view does not outlast its agent's change of species.
---@param value any
---@return any
local function without_views(value)
  local contents = values.as_table(value)
  if type(contents) ~= "table" then return contents end
  local copy = {}
  for _, key in ipairs(keys.in_order(contents)) do
    copy[key] = values.as_table(rawget(contents, key))
  end
  return copy
end

local NO_VALUES = {}

function methods.become(me, name, new_values)
  local row, species = actor(me, "become"), species_named("become", name)
  if new_values ~= nil and type(new_values) ~= "table" then
    errors.argument("become", "a table of fields, such as { energy = 5 }", new_values)
  end
  if not row or find(me).alive == 0 then return false end
  if ctx.shared.mode ~= native.READ_WRITE then handles.refuse("become another species") end

  local fields, copies = NO_VALUES, NO_VALUES
  if new_values then
    fields, copies = keys.in_order(new_values), {}
    for position, field in ipairs(fields) do
      copies[position] = without_views(rawget(new_values, field))
    end
  end
  if find(me).species ~= species then
    if ok(C.change_species(ctx, row, species)) == 0 then return false end
    values.note_species_change(row)
  end
  for position = 1, #fields do
    me[fields[position]] = copies[position]
  end
  return true
end

---@param name string
---@param cause any
---@param usual string
---@return string
local function cause_of(name, cause, usual)
  if cause == nil then
    return usual
  elseif type(cause) ~= "string" or #cause > 200 then
    errors.argument(name, "a cause of death as a few words of text", cause)
  end
  return cause
end

function methods.die(me, cause)
  local row, text = actor(me, "die"), cause_of("die", cause, "died")
  if row then tidy(C.die(ctx, row, text, #text)) end
end

function methods.kill(me, other, cause)
  local row, text = actor(me, "kill"), cause_of("kill", cause, "killed")
  if not istype(agent_type, other) then errors.argument("kill", "an agent", other) end
  return row ~= nil and find(other) ~= nil and tidy(C.kill(ctx, row, other._faunarium_row, text, #text)) ~= 0
end

return life
