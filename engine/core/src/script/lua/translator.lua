-- Translates a layer's rule into a kernel, by running its outline once for all cells together.
--
-- What is the same in every cell, such as a parameter, is worked out on the way. Both sides of a branch are
-- run, each for its own cells. See rewrite/outline.rs for the nodes.
local api = require("lane_api")
local lanes = require("lanes")
local loader = require("loader")
local sandbox = require("sandbox")

local both, choose, either, opposite, refuse, truth =
  lanes.both, lanes.choose, lanes.either, lanes.opposite, lanes.refuse, lanes.truth
local world = sandbox.world

-- A trace of this would never be run again.
require("jit").off(true, true)

local MOST_NODES, DEEPEST_CALL = 20000, 16
local CHANGING = { tick = true, time = true, state = true, count = true, date = true, now = true, tables = true }

---@class Scope
---@field outer? Scope
---@field variables table<string, { value: any, live: Mask?, made_in: integer? }> One with no `live` is an upvalue.

---A function with what it can see.
---@class Callee
---@field node table
---@field scope Scope
---@field chunk string
local Callee = {}

---What `ipairs` gives.
local Items = {}

---Where the translation has come to.
local state

---@param scope Scope?
---@param name string
---@return table?
local function variable_named(scope, name)
  while scope do
    if scope.variables[name] then return scope.variables[name] end
    scope = scope.outer
  end
end

---@param outer Scope?
---@return Scope
local function inner_scope(outer) return { outer = outer, variables = {} } end

---@param scope Scope
---@param names string[]
---@param values any[]
---@return Scope # A new one, since a function that was made earlier must not see these.
local function declare(scope, names, values)
  scope = inner_scope(scope)
  for position, name in ipairs(names) do
    scope.variables[name] = { value = values[position], live = lanes.live, made_in = state.filter }
  end
  return scope
end

---@param original any
---@return Callee
local function callee_of(original)
  if debug.getmetatable(original) == Callee then return original end
  if type(original) ~= "function" or getfenv(original) ~= sandbox then refuse("a call of this function") end
  local info, scope, parameters = debug.getinfo(original, "Su"), inner_scope(nil), {}
  for index = 1, info.nups do
    local name, value = debug.getupvalue(original, index)
    local boxed = string.match(name, "^_faunarium_box_(.*)")
    if boxed then
      name, value = boxed, value[boxed]
    end
    scope.variables[name] = { value = value }
  end
  for index = 1, info.nparams do
    parameters[index] = debug.getlocal(original, index)
  end
  local chunk = string.sub(info.source, 2)
  local node =
    loader.outline(chunk, info.linedefined .. ":" .. info.lastlinedefined .. ":" .. table.concat(parameters, ","))
  return { node = node or refuse("a method, or a function that shares its lines"), scope = scope, chunk = chunk }
end

local evaluate, run

---@param nodes table[]
---@param scope Scope
---@return table # With their count as `n`.
local function evaluate_all(nodes, scope)
  local values = { n = #nodes }
  for position, node in ipairs(nodes) do
    values[position] = evaluate(node, scope)
  end
  return values
end

---@param target any
---@param arguments table
---@return any
local function call(target, arguments)
  if api.functions[target] then
    return api.functions[target](arguments.n, unpack(arguments, 1, arguments.n))
  elseif target == sandbox.ipairs and type(arguments[1]) == "table" and not debug.getmetatable(arguments[1]) then
    return setmetatable({ arguments[1] }, Items)
  elseif target == world.count and arguments.n == 1 and type(arguments[1]) == "string" then
    return (world.count(arguments[1]))
  elseif target == world.now and arguments.n == 1 and type(arguments[1]) == "string" then
    return (world.now(arguments[1]))
  end
  local callee, outer, live, chunk = callee_of(target), state.frame, lanes.live, state.chunk
  if outer.depth == DEEPEST_CALL then refuse("a function that calls itself") end
  local frame = { depth = outer.depth + 1 }
  state.frame, state.chunk = frame, callee.chunk
  run(callee.node[4], declare(callee.scope, callee.node[3], arguments))
  local result = frame.result
  if frame.has_returned then result = choose(lanes.live, nil, result) end
  state.frame, state.chunk, lanes.live = outer, chunk, live
  return result
end

---Lua runs a filter again at each question, so one that draws or assigns would differ.
---@param test any
---@param cell LaneCell
---@param extra any
---@return Mask
local function run_filter(test, cell, extra)
  local outer, draws = state.filter, api.draws
  state.filter = state.nodes
  local answer = call(test, { cell, extra, n = 2 })
  state.filter = outer
  if api.draws > draws or type(answer) == "number" then refuse("a filter that draws, or gives a number") end
  if lanes.varies(answer) then lanes.fail(answer.is_number) end
  return truth(answer)
end

---@type table<string, fun(scope: Scope, ...: any): any>
local expressions = {}

function expressions.refused(_, obstacle) refuse(obstacle) end

function expressions.constant(_, value) return value end

function expressions.name(scope, name)
  local variable = variable_named(scope, name)
  if not variable then return rawget(sandbox, name) or refuse("an unknown name") end
  if state.filter and variable.made_in ~= state.filter then variable.is_read_by_filter = true end
  return variable.value
end

function expressions.index(scope, holder_node, key_node)
  local holder, key = evaluate(holder_node, scope), evaluate(key_node, scope)
  if lanes.varies(key) and type(holder) == "table" and not debug.getmetatable(holder) then
    return (lanes.look_up(holder, key))
  end
  if lanes.varies(holder) and not holder.cell or type(key) == "table" then
    refuse("a look-up that differs from cell to cell")
  end
  local value = api.index(holder, key)
  if value then return value end
  if rawequal(holder, world) then
    state.is_lasting = state.is_lasting and not CHANGING[key]
  elseif type(holder) == "table" and rawget(holder, key) == nil and debug.getmetatable(holder) then
    refuse("a look-up through a metatable")
  end
  return holder[key]
end

function expressions.call(scope, target, arguments)
  local callee = evaluate(target, scope)
  return call(callee, evaluate_all(arguments, scope))
end

function expressions.method(scope, holder, name, arguments)
  return api.call_method(evaluate(holder, scope), name, evaluate_all(arguments, scope), run_filter)
end

function expressions.unary(scope, operator, operand)
  local value = evaluate(operand, scope)
  if operator == "not" then
    return lanes.of_mask(opposite(truth(value)))
  elseif operator == "-" then
    return type(value) == "number" and -value or lanes.compute("negate", value)
  elseif type(value) == "table" and not debug.getmetatable(value) then
    return (require("sequences").length(value))
  end
  return api.call_method(value, "count", { n = 0 }, run_filter)
end

function expressions.binary(scope, operator, left, right)
  local a = evaluate(left, scope)
  if operator ~= "and" and operator ~= "or" then
    local b = evaluate(right, scope)
    return api.shifted(operator, a, b) or lanes.operate(operator, a, b)
  end
  local goes_on = truth(a)
  if operator == "or" then goes_on = opposite(goes_on) end
  local b = lanes.within(goes_on, function() return evaluate(right, scope) end)
  return lanes.settle(operator, a, b)
end

---@param node table
local function arrive_at(node)
  state.line, state.nodes = node[2], state.nodes + 1
  if state.nodes > MOST_NODES then refuse("this much code") end
end

---@param node table
---@param scope Scope
---@return any
function evaluate(node, scope)
  arrive_at(node)
  if node[1] == "function" then return setmetatable({ node = node, scope = scope, chunk = state.chunk }, Callee) end
  return (expressions[node[1]](scope, node[3], node[4], node[5]))
end

---Runs a block for the live cells within a mask. Those that return in it are no longer live.
---@param mask Mask
---@param block table[]
---@param scope fun(): Scope
local function run_within(mask, block, scope)
  local outer, returns = lanes.live, state.frame.returns
  lanes.live = both(outer, mask)
  if lanes.live then run(block, scope()) end
  lanes.live = state.frame.returns == returns and outer or either(both(outer, opposite(mask)), lanes.live)
end

---Each gives the scope for what follows it, if that is a new one.
---@type table<string, fun(scope: Scope, ...: any): Scope?>
local statements = { refused = expressions.refused }

statements["local"] = function(scope, names, values) return declare(scope, names, evaluate_all(values, scope)) end

function statements.local_function(scope, name, node)
  scope = declare(scope, { name }, {})
  scope.variables[name].value = evaluate(node, scope)
  return scope
end

function statements.assign(scope, names, nodes)
  local values = evaluate_all(nodes, scope)
  for position = #names, 1, -1 do
    local variable = variable_named(scope, names[position]) or {}
    if not variable.live or variable.is_read_by_filter or variable.made_in ~= state.filter then
      refuse("a change to a variable from outside")
    end
    variable.value = choose(variable.live == lanes.live or lanes.live, values[position], variable.value)
  end
end

statements["return"] = function(scope, values)
  local frame, value = state.frame, evaluate_all(values, scope)[1]
  if frame.has_returned then value = choose(lanes.live, value, frame.result) end
  frame.result, frame.has_returned, frame.returns = value, true, (frame.returns or 0) + 1
  lanes.live = false
end

statements["do"] = function(scope, block) run(block, scope) end

statements["if"] = function(scope, branches, otherwise)
  ---@type Mask, integer?, Mask
  local outer, returns, after = lanes.live, state.frame.returns, false
  for _, branch in ipairs(branches) do
    if not lanes.live then break end
    local holds = truth(evaluate(branch[1], scope))
    local rest = both(lanes.live, opposite(holds))
    lanes.live = both(lanes.live, holds)
    run(branch[2], scope)
    after, lanes.live = either(after, lanes.live), rest
  end
  run(otherwise, scope)
  lanes.live = state.frame.returns == returns and outer or either(after, lanes.live)
end

function statements.count(scope, name, nodes, block)
  local bounds = evaluate_all(nodes, scope)
  for position = 1, bounds.n do
    if type(bounds[position]) ~= "number" then refuse("a loop of no fixed length") end
  end
  for index = bounds[1], bounds[2], bounds[3] or 1 do
    arrive_at(nodes[1])
    run(block, declare(scope, { name }, { index }))
  end
end

function statements.each(scope, names, nodes, block)
  local source = #nodes == 1 and evaluate(nodes[1], scope)
  if debug.getmetatable(source) == Items then
    for index, item in ipairs(source[1]) do
      arrive_at(nodes[1])
      run(block, declare(scope, names, { index, item }))
    end
    return
  end
  for _, member in ipairs(api.loop_members(source) or refuse("a loop of no fixed length")) do
    run_within(member.mask, block, function() return declare(scope, names, { member.cell }) end)
  end
end

---@param block table[]
---@param scope Scope
function run(block, scope)
  for _, node in ipairs(block) do
    if not lanes.live then return end
    arrive_at(node)
    scope = statements[node[1]](scope, node[3], node[4], node[5]) or scope
  end
end

---@param rule function
---@return integer value, integer fault
local function translate(rule)
  local result = call(rule, { api.cell(0), n = 1 })
  if type(result) == "boolean" then result = result and 1 or 0 end
  if lanes.varies(result) and not result.cell then
    -- True and false count as 1 and 0.
    lanes.fail(result.is_nil)
    local truth_as_number = choose(result.is_true, 1, 0)
    result = choose(result.is_number, result.number and lanes.of_number(result.number), truth_as_number)
  end
  return lanes.number_of(result), lanes.register(lanes.fault)
end

---Fills the engine's draft, and gives what scripts/layer_rules.rs reads.
---@param rule function
---@param has_gaps boolean[]
---@return table
return function(rule, has_gaps)
  local start = debug.getinfo(rule, "S")
  state = {
    frame = { depth = 0 },
    nodes = 0,
    is_lasting = true,
    chunk = string.sub(start.source, 2),
    line = start.linedefined,
  }
  lanes.live, lanes.fault, api.has_gaps = true, false, has_gaps
  local succeeded, value, fault = pcall(translate, rule)
  if succeeded then return { value = value, fault = fault, is_lasting = state.is_lasting } end
  local obstacle = type(value) == "table" and value.obstacle or "what may be a mistake"
  return { obstacle = obstacle, chunk = state.chunk, line = state.line, is_lasting = state.is_lasting }
end
