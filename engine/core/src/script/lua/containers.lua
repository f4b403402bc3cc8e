-- Lists and maps in fields. A script holds a view; the contents stay in the engine.
local errors = require("errors")
local ffi = require("ffi")
local native = require("native")
local values = require("values")
local warnings = require("warnings")

local C, ctx, ok, receive = native.C, native.ctx, native.ok, values.receive

local containers = {}

---@param view any
---@return number
local function size(view)
  values.check_view(view)
  return (ok(C.container_size(ctx, view._faunarium_row, view._faunarium_slot)))
end

---As with tables, only a list and itself are equal.
---@param a any
---@param b any
---@return boolean
local function are_one(a, b)
  if not (values.is_view(a) and values.is_view(b)) then return false end
  if a._faunarium_row == b._faunarium_row and a._faunarium_slot == b._faunarium_slot then return true end
  warnings.warn("lists and maps are compared by identity, not by their contents", "compare their items in a loop")
  return false
end

---@param index any
---@param last number
---@return number
function containers.position(index, last)
  if type(index) ~= "number" or index % 1 ~= 0 or index < 1 or index > last then
    errors.raise("a position in this list must be from 1 to " .. last .. ", not " .. errors.describe(index))
  end
  return index
end

---@param list any
---@param index number
---@param item any
function containers.insert(list, index, item)
  values.push_item(item)
  ok(C.insert_item(ctx, list._faunarium_row, list._faunarium_slot, index - 1))
end

---@param list any
---@param index number
---@return any
function containers.remove(list, index)
  local item = list[index]
  ok(C.remove_item(ctx, list._faunarium_row, list._faunarium_slot, index - 1))
  return item
end

ffi.metatype(native.list_type, {
  __len = size,
  __eq = are_one,
  __index = function(list, index)
    if type(index) ~= "number" then
      errors.raise("a list is indexed by number, not by " .. errors.describe(index), {
        note = "use #list, ipairs(list), table.insert(list, item) and table.remove(list)",
      })
    elseif index >= 1 and index < 2 ^ 31 and index % 1 == 0 then
      values.check_view(list)
      return (receive(C.container_item(ctx, list._faunarium_row, list._faunarium_slot, index - 1)))
    elseif math.floor(index) ~= index then
      warnings.warn("a list has nothing at a fraction", "use math.round or math.floor", index)
    end
  end,
  __newindex = function(list, index, item)
    local last = size(list)
    containers.position(index, last + 1)
    if item == nil and index >= last then
      return index == last and containers.remove(list, index)
    elseif index > last then
      return containers.insert(list, index, item)
    end
    values.push_item(item)
    ok(C.set_item(ctx, list._faunarium_row, list._faunarium_slot, index - 1))
  end,
})

ffi.metatype(native.map_type, {
  __len = size,
  __eq = are_one,
  __index = function(map, key)
    values.check_view(map)
    values.push_key(key)
    return (receive(C.map_get(ctx, map._faunarium_row, map._faunarium_slot)))
  end,
  __newindex = function(map, key, item)
    values.push_key(key)
    if item == nil then
      values.push(nil)
    else
      values.push_item(item)
    end
    ok(C.map_set(ctx, map._faunarium_row, map._faunarium_slot))
  end,
})

return containers
