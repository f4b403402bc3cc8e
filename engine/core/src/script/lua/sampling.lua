-- Samples of a table or a list, with or without replacement, and with or without weights.
local closures = require("closures")
local errors = require("errors")
local ffi = require("ffi")
local guards = require("guards")
local kept_weights = require("kept_weights")
local native = require("native")
local new_table = require("table.new")
local sequences = require("sequences")

local list_type = native.list_type
local burn, istype, type, floor, huge = guards.burn, ffi.istype, type, math.floor, math.huge
local is_function, random_below, random_unit = closures.is_function, native.random_below, native.random_unit
local count_of = sequences.length

local WEIGHTS = "weights as a list, a function or the name of a field"
local OPTIONS = { "replace", "weights" }
---Fewer are weighed as quickly as their sums are looked up.
local FEWEST_KEPT = 24

local sampling = {}

---@param value any
---@return boolean
local function is_list(value) return istype(list_type, value) or type(value) == "table" and not is_function(value) end

---@param caller string
---@param items any
---@return number
local function length_of(caller, items)
  if not is_list(items) then
    local is_group = istype(native.group_type, items) or istype(native.filtered_type, items)
    errors.argument(caller, is_group and "a table, such as group:list() gives" or "a table or a list", items)
  end
  local length = count_of(items)
  if length == 0 and type(items) == "table" and next(items) ~= nil then
    errors.raise("`" .. caller .. "` needs a list, but this table has no item 1", {
      note = 'a list\'s items count from 1, as in { "north", "south" }',
    })
  end
  return length
end

---@param count number
---@return number # From 1 to `count`.
local function any_place(count) return random_below(count) + 1 end

---@param caller string
---@param items any
---@param place number
---@param weights any
---@return number
local function weight_of(caller, items, place, weights)
  local weight
  if type(weights) == "string" then
    local item = items[place]
    if type(item) ~= "table" and type(item) ~= "cdata" then
      errors.argument(caller, "items that have a field `" .. weights .. "`", item)
    end
    weight = item[weights]
  elseif is_list(weights) then
    weight = weights[place]
  else
    weight = weights(items[place])
  end
  if type(weight) == "boolean" then return weight and 1 or 0 end
  if not (type(weight) == "number" and weight >= 0 and weight < huge) then
    errors.argument(caller, "a weight of 0 or more for item " .. place, weight)
  end
  return weight
end

---The table of the last tree, unless that is in use. Making one costs as much as filling it.
---@type { tree: number[]? }
local spare = setmetatable({}, { __mode = "v" })

---Sums of weights, in which node N is the sum of 2N and 2N + 1, and the items' own come last.
---@param caller string
---@param items any
---@param length number 1 or more.
---@param weights any
---@param old? number[]|false A table to use.
---@return number[]
local function tree_of(caller, items, length, weights, old)
  burn(2 * length)
  local tree = old or spare.tree or new_table(2 * length, 0)
  if not old then spare.tree = nil end
  for place = 1, length do
    tree[length - 1 + place] = weight_of(caller, items, place, weights)
  end
  for node = length - 1, 1, -1 do
    tree[node] = tree[2 * node] + tree[2 * node + 1]
  end
  if tree[1] == huge then errors.raise("the weights given to `" .. caller .. "` are too great to add up") end
  return tree
end

---@param tree number[] Its total is above 0.
---@param length number
---@return number place
local function weighted_place(tree, length)
  local node, target = 1, random_unit() * tree[1]
  while node < length do
    node = 2 * node
    -- Rounding must not lead to what has no weight.
    if target >= tree[node] and tree[node + 1] > 0 then
      target = target - tree[node]
      node = node + 1
    end
  end
  return node - length + 1
end

---@param tree number[]
---@param node number
local function remove_weight(tree, node)
  tree[node] = 0
  while node > 1 do
    node = floor(node / 2)
    tree[node] = tree[2 * node] + tree[2 * node + 1]
  end
end

---@param caller string
---@param length number
---@param weights any
local function check_weights(caller, length, weights)
  if not is_list(weights) then
    if type(weights) ~= "string" and not is_function(weights) then errors.argument(caller, WEIGHTS, weights) end
  elseif length_of(caller, weights) ~= length then
    local counts = count_of(weights) .. " for " .. length
    errors.raise("`" .. caller .. "` needs a weight for each item, and is given " .. counts)
  end
end

---@param items any
---@param length number
---@param count number
---@param replace boolean?
---@param tree number[]
---@return any[]
local function weighted(items, length, count, replace, tree)
  local sample = {}
  for position = 1, count do
    if tree[1] == 0 then break end
    local place = weighted_place(tree, length)
    sample[position] = items[place]
    if not replace then remove_weight(tree, length - 1 + place) end
  end
  return sample
end

---The first steps of a Fisher-Yates shuffle, which notes only the places that have been swapped.
---@param items any
---@param length number
---@param count number
---@return any[]
local function different(items, length, count)
  local sample, swapped = new_table(count, 0), new_table(length <= 8 * count and length or 0, 0)
  for position = 1, count do
    local place = position - 1 + any_place(length - position + 1)
    sample[position] = items[swapped[place] or place]
    swapped[place] = swapped[position] or position
  end
  return sample
end

---@param caller string
---@param options any
---@return boolean? replace, any weights
local function read_options(caller, options)
  if options == nil then return false, nil end
  if type(options) ~= "table" or is_function(options) then
    errors.argument(caller, 'options such as { replace = true, weights = "size" }', options)
  end
  local replace, weights = rawget(options, "replace"), rawget(options, "weights")
  if replace ~= nil and type(replace) ~= "boolean" then errors.assignment("replace", "true or false", replace) end

  local unknown
  for name in next, options do
    if type(name) ~= "string" then
      errors.raise("the options of `" .. caller .. "` need names", { note = "write { weights = { 3, 1 } }" })
    end
    local is_unknown = name ~= "replace" and name ~= "weights"
    if is_unknown and (unknown == nil or name < unknown) then unknown = name end
  end
  if unknown then errors.unknown("`" .. caller .. "` has no option", unknown, OPTIONS) end
  return replace, weights
end

---A new table of `count` items, in the order in which they were drawn, or fewer if no more can be.
---@param caller string For messages.
---@param items any A table or a list.
---@param count any
---@param options? { replace?: boolean, weights?: any }
---@return any[]
function sampling.sample(caller, items, count, options)
  local length = length_of(caller, items)
  if not (type(count) == "number" and count >= 0 and floor(count) == count) then
    errors.argument(caller, "a whole number of items, 0 or more", count)
  end
  local replace, weights = read_options(caller, options)
  if weights ~= nil then check_weights(caller, length, weights) end
  if length == 0 then return {} end

  count = replace and count or math.min(count, length)
  burn(math.min(2 * count, 2 ^ 31))
  if weights ~= nil then return (weighted(items, length, count, replace, tree_of(caller, items, length, weights))) end
  if not replace then return (different(items, length, count)) end
  local sample = {}
  for position = 1, count do
    sample[position] = items[any_place(length)]
  end
  return sample
end

---@param caller string
---@param items any
---@return any[]
function sampling.shuffled(caller, items) return (sampling.sample(caller, items, huge)) end

---@param items any
---@param length number
---@param weights any
---@param old number[]|false
---@return number[]
local function tree_for_pick(items, length, weights, old) return (tree_of("pick", items, length, weights, old)) end

---One item, or nil if there is none with any weight.
---@param items any
---@param weights any
---@return any
function sampling.pick(items, weights)
  local length = length_of("pick", items)
  if weights ~= nil then check_weights("pick", length, weights) end
  if length == 0 then return nil end
  if weights == nil then return items[any_place(length)] end
  local tree, is_kept
  if length < FEWEST_KEPT then
    tree = tree_for_pick(items, length, weights, false)
  else
    tree, is_kept = kept_weights.tree(items, length, weights, tree_for_pick)
  end
  if not is_kept then spare.tree = tree end
  if tree[1] > 0 then return items[weighted_place(tree, length)] end
  return nil
end

return sampling
