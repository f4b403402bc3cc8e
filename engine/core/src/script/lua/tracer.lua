-- What the probes of rewrite/probes.rs call. They burn no fuel, draw nothing and run no script's code.
local closures = require("closures")
local ffi = require("ffi")
local handles = require("handles")
local native = require("native")
local text = require("text")
local values = require("values")

local C, ctx, ok, istype = native.C, native.ctx, native.ok, ffi.istype

local MOST_ITEMS, LONGEST_TEXT = 5, 60

---@param number number
---@return string
local function short(number) return (string.format(number % 1 == 0 and "%.15g" or "%.4g", number + 0)) end

---@param count number
---@param noun string
---@return string
local function counted(count, noun) return count .. " " .. noun .. (count == 1 and "" or "s") end

local describe

---@param count number
---@param item_at fun(index: integer): any
---@return string
local function listed(count, item_at)
  local parts = {}
  -- More are lit up than are named.
  for index = 1, math.min(count, 500) do
    local item = item_at(index)
    local part = type(item) == "table" and "{…}" or describe(item)
    parts[#parts + 1] = index <= MOST_ITEMS and (part or "function") or nil
  end
  parts[#parts + 1] = count > MOST_ITEMS and "… " .. count .. " in all" or nil
  return "{" .. table.concat(parts, ", ") .. "}"
end

---@param value any
---@return string
local function describe_ours(value)
  if istype(native.vec_type, value) then
    return "(" .. short(value.x) .. ", " .. short(value.y) .. (value.z == 0 and "" or ", " .. short(value.z)) .. ")"
  elseif istype(native.group_type, value) then
    local count = ok(C.trace_group(ctx, value))
    return counted(count, ctx.shared.x == 0 and "agent" or ctx.shared.x == 1 and "cell" or "link")
  elseif istype(native.filtered_type, value) then
    return "those that pass"
  elseif istype(native.record_type, value) then
    return "a record"
  elseif values.is_view(value) and not values.is_outdated(value) then
    local row, slot = value._faunarium_row, value._faunarium_slot
    local count = ok(C.container_size(ctx, row, slot))
    if istype(native.map_type, value) then return "a map of " .. counted(count, "key") end
    return listed(count, function(index) return values.item_copy(row, slot, index - 1) end)
  elseif istype(native.cell_type, value) then
    ok(C.trace_member(ctx, native.address(value) - 1, 1))
  elseif istype(native.agent_type, value) and handles.find(value) then
    ok(C.trace_member(ctx, value._faunarium_row, 0))
  end
  return text.of(value)
end

---@param value any
---@return string? # Nil for what is not worth showing.
function describe(value)
  local kind = type(value)
  if closures.is_function(value) then
    return nil
  elseif kind == "number" then
    return short(value)
  elseif kind == "string" then
    return '"' .. string.sub(value, 1, LONGEST_TEXT) .. (#value > LONGEST_TEXT and '…"' or '"')
  elseif kind == "table" then
    local count = 0
    while count < 1e5 and rawget(value, count + 1) ~= nil do
      count = count + 1
    end
    if count == 0 and next(value) ~= nil then return "a table" end
    return listed(count, function(index) return rawget(value, index) end)
  end
  return kind == "cdata" and describe_ours(value) or kind == "thread" and kind or tostring(value)
end

---@param label string
---@param value any
local function record(label, value)
  local fuel = ctx.shared.fuel
  ctx.shared.fuel = 2 ^ 30
  local description = describe(value)
  if description then
    local both = label .. "\n" .. description
    ok(C.trace_value(ctx, both, #both))
  end
  ctx.shared.fuel = fuel
end
require("jit").off(record, true)

---Adds one script's probes to its guards.
---@param guards table
---@param script string
return function(guards, script)
  function guards.line(line) ok(C.trace_probe(ctx, line, 1, script, #script)) end
  function guards.hit(line) ok(C.trace_hit(ctx, line, script, #script)) end
  function guards.value(line, label, ...)
    if ok(C.trace_probe(ctx, line, 0, script, #script)) ~= 0 and select("#", ...) > 0 then record(label, (...)) end
    return ...
  end
end
