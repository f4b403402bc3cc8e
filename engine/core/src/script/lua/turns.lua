-- The loops that give agents and cells their turns.
local compiler = require("compiler")
local errors = require("errors")
local handles = require("handles")
local model = require("model")
local native = require("native")
local queue = require("queue")
local values = require("values")

local C, ctx, ok = native.C, native.ctx, native.ok

local turns = {}

-- Compiled afresh for each callback and species, so that each has traces of its own. Round an inner loop,
-- LuaJIT would compile the next turn again after every way through this one, so there they meet at a join.
local LOOP = [[
local C, ctx, ok, me, at, callbacks, params, only, joins, begin_turn = ...
local callback, p, has_inner_loop = callbacks[only], params[only], false
return function()
  while true do
    if has_inner_loop then joins[1](1) end
    if not begin_turn(only) then
      local row = C.next_turn(ctx)
      ctx.shared.has_called = 0
      if not (row >= 0) then return ok(row) end
    end
    %s
  end
end, function() has_inner_loop = true end]]
local ONE_SPECIES = "callback(me, p)"
local ANY_SPECIES = "callbacks[ctx.shared.species](me, params[ctx.shared.species])"
local PAIR = "callbacks[ctx.shared.species](me, at(ctx.shared.x), params[ctx.shared.species])"

---@type table<string, function>
local loops = {}

---@param callback string
---@param species? integer Given when no other acts.
---@param phase? string Its name, if the callback is one of the `phases`.
function turns.run(callback, species, phase)
  local name = callback .. (species or "") .. (phase and " " .. phase or "")
  if not loops[name] then
    local callbacks = {}
    for number, holder in pairs(model.species) do
      local declared = rawget(holder.declared, callback) or false
      callbacks[number] = phase and declared and (rawget(declared, phase) or false) or not phase and declared
    end
    local code = string.format(LOOP, callback == "touch" and PAIR or species and ONE_SPECIES or ANY_SPECIES)
    local make = assert(loadstring(code, "=faunarium/loop"))
    local joins = compiler.new_joins()
    local loop, use_join =
      make(C, ctx, ok, handles.own, handles.at, callbacks, model.params, species, joins, queue.begin_turn)
    loops[name], compiler.on_inner_loop[loop] = loop, use_join
  end
  loops[name]()
end

---@param name string
function turns.hook(name) rawget(model.world.declared, name)() end

---@param name string
---@return function
local function rules_function(name) return (rawget(rawget(model.world.declared, "functions"), name)) end

---@param name string
function turns.call(name) rules_function(name)() end

---What a function of the rules returned, as a number. True and false count as 1 and 0.
---@param name string
---@param value any
---@return number
local function as_number(name, value)
  if type(value) == "boolean" then
    return value and 1 or 0
  elseif type(value) ~= "number" or value ~= value then
    errors.raise(
      "`" .. name .. "` must return a number, not " .. errors.describe(value),
      { blame = rules_function(name) }
    )
  end
  return value
end

---@param name string
---@return number?
function turns.measure(name)
  local value = rules_function(name)()
  return value ~= nil and value == value and as_number(name, value) or nil
end

local CELL_LOOP = [[
local C, ctx, ok, cell, as_number, name, rule = ...
return function()
  local index = ok(C.next_turn(ctx))
  while index >= 0 do
    index = ok(C.finish_cell(ctx, as_number(name, rule(cell(index)))))
  end
end]]

---@param name string
function turns.map_cells(name)
  local key = "rule " .. name
  if not loops[key] then
    local make = assert(loadstring(CELL_LOOP, "=faunarium/loop"))
    loops[key] = make(C, ctx, ok, handles.cell, as_number, name, rules_function(name))
  end
  loops[key]()
end

---@param name string
---@param has_gaps boolean[]
---@return table
function turns.translate(name, has_gaps) return (require("translator")(rules_function(name), has_gaps)) end

---Runs a field's `migrate` function on each value that the engine hands out.
---@param species? integer Nil for the world.
---@param name string
function turns.convert(species, name)
  local declared = (species and model.species[species] or model.world).declared
  local marker = rawget(rawget(declared, "state") or {}, name) or declared.genes[name]
  local row = ok(C.next_turn(ctx))
  while row >= 0 do
    local holder = species and handles.own or require("world").global.state
    holder[name] = marker.options.migrate(values.receive(C.old_value(ctx)))
    row = ok(C.next_turn(ctx))
  end
end

return turns
