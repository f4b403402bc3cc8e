-- Values that are given for one newcomer, and the `init` or `born` that may read them.
local errors = require("errors")
local handles = require("handles")
local keys = require("keys")
local values = require("values")
local warnings = require("warnings")

local methods = {}
local given = { methods = methods }

---@class Newcomer
---@field agent any
---@field values table<string, any>
---@field warned? string The field last warned of. Comparing a list again at each of its items would be slow.
---@field read? table<string, true> For a child, the given fields that `born` has read.

---The one whose `init` or `born` is running.
---@type Newcomer?
local newcomer

---@param name any
---@param is_birth boolean
---@return boolean
local function is_field(name, is_birth)
  if is_birth then return name ~= "at" and name ~= "mate" and name ~= "generation" end
  return name ~= "at" and name ~= "age"
end

---Counts a name if it is a field's, and gives the next.
---@param options table
---@param is_birth boolean
---@param name any Nil after the last.
---@param count number
---@param last any
---@return any name, number count, any last
local function tally_next(options, is_birth, name, count, last)
  if name == nil then return nil, count, last end
  if is_field(name, is_birth) then return next(options, name), count + 1, name end
  return next(options, name), count, last
end

---@param options table
---@param is_birth boolean
---@return number count, any last
local function count_fields(options, is_birth)
  local name, count, last = tally_next(options, is_birth, next(options), 0, nil)
  -- The first few take no loop, since LuaJIT compiles one that is so short badly.
  name, count, last = tally_next(options, is_birth, name, count, last)
  name, count, last = tally_next(options, is_birth, name, count, last)
  while name ~= nil do
    name, count, last = tally_next(options, is_birth, name, count, last)
  end
  return count, last
end

---@param agent any
---@param name any
---@param value any
local function set_field(agent, name, value)
  if type(name) ~= "string" then
    errors.raise("every entry here needs a name", { note = "write { mate = other, at = place }" })
  end
  agent[name] = value
end

---Sets the fields that were given, in order of name, so that the first mistake is always the same one.
---@param agent any
---@param options table
---@param is_birth boolean
local function set_fields(agent, options, is_birth)
  local count, only = count_fields(options, is_birth)
  if count == 1 then
    set_field(agent, only, rawget(options, only))
  elseif count > 1 then
    for _, name in ipairs(keys.in_order(options)) do
      if is_field(name, is_birth) then set_field(agent, name, rawget(options, name)) end
    end
  end
end

---@param first any
---@param second any
---@param depth? integer No field holds more than a list or a map of records.
---@return boolean
local function are_equal(first, second, depth)
  if depth == 3 then return false end
  first, second = values.as_table(first), values.as_table(second)
  if type(first) ~= "table" or type(second) ~= "table" then return first == second end
  for key, item in next, first do
    if not are_equal(item, rawget(second, key), (depth or 0) + 1) then return false end
  end
  return keys.count(first) == keys.count(second)
end

---@param agent any
---@param name any
local function on_read(agent, name)
  if not (newcomer and agent == newcomer.agent and is_field(name, false)) then return end
  local value = rawget(newcomer.values, name)
  if value == nil then return end
  if newcomer.read then
    newcomer.read[name] = true
    return
  end
  if newcomer.warned == name then return end
  handles.watch(nil)
  local is_replaced = not are_equal(agent[name], value)
  handles.watch(on_read)
  if is_replaced then
    newcomer.warned = name
    local note = "given values are set after `init`; to see this one, read me:given()." .. name
    warnings.warn("`init` reads `" .. name .. "`, which is then replaced by the value that was given", note)
  end
end

---@param subject Newcomer?
local function attend_to(subject)
  newcomer = subject
  handles.watch(subject and on_read)
end

function given.begin_task() attend_to(nil) end

---Runs `init` for an agent that is about to be given these values.
---@param init function
---@param agent any
---@param params table
---@param options table
function given.run_init(init, agent, params, options)
  local outer = newcomer
  attend_to({ agent = agent, values = options })
  init(agent, params)
  attend_to(outer)
end

---@param init function|false
---@param agent any
---@param params table
---@param options table
function given.finish_spawn(init, agent, params, options)
  if init and count_fields(options, false) > 0 then
    given.run_init(init, agent, params, options)
  elseif init then
    init(agent, params)
  end
  set_fields(agent, options, false)
end

---`born` sees the given values, and they win over what it sets.
---@param born function|false
---@param child any
---@param parent any
---@param params table
---@param options table
function given.finish_birth(born, child, parent, params, options)
  set_fields(child, options, true)
  if not born then return end
  if count_fields(options, true) == 0 then return born(child, parent, params) end

  local outer, read = newcomer, {}
  attend_to({ agent = child, values = options, read = read })
  born(child, parent, params)
  attend_to(outer)

  local names, left_by_born = keys.in_order(read), {}
  for position, name in ipairs(names) do
    left_by_born[position] = values.as_table(child[name])
  end
  set_fields(child, options, true)
  for position, name in ipairs(names) do
    if not are_equal(left_by_born[position], child[name]) then
      local note = "a given value wins; to build on it, change the child that `reproduce` returns"
      warnings.warn("`born` reads and changes `" .. name .. "`, which is then set back to the given value", note)
    end
  end
end

function methods.given(me)
  handles.asker(me, "given")
  local copy = {}
  if not (newcomer and me == newcomer.agent) then return copy end
  for _, name in ipairs(keys.in_order(newcomer.values)) do
    if type(name) == "string" and is_field(name, newcomer.read ~= nil) then copy[name] = newcomer.values[name] end
  end
  return copy
end

return given
