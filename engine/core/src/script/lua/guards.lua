-- The checks that rewrite/ adds to every script: fuel, and no state hidden from the engine.
local closures = require("closures")
local errors = require("errors")
local ffi = require("ffi")
local native = require("native")

local C, ctx, ok, LOADING = native.C, native.ctx, native.ok, native.LOADING
local istype, type, vec_type, metatable_of = ffi.istype, type, native.vec_type, debug.getmetatable

local LONGEST_TEXT = 2 ^ 24
local HIDDEN_STATE = "declare it under `state`, so that it is reloaded, saved and rewound with the world;"
  .. " or to keep a cache, fill it as the file loads, or make it within the callback"
---LuaJIT follows no more than this many tables of `__newindex`.
local LONGEST_CHAIN = 100

local guards = {}

---Tables that scripts may not change, each with true or with a note that says why not. One that is only watched
---has false, so that a single look-up guards an assignment.
---@type table<table, boolean|string>
local frozen = setmetatable({}, { __mode = "k" })
guards.frozen = frozen

---Lua's own libraries, to which a file may add as it loads.
---@type table<table, true>
guards.libraries = {}

local function out_of_fuel() ok(C.out_of_fuel(ctx)) end

function guards.fuel()
  -- Kept in a local, the difference would be worked out again to check it for overflow.
  ctx.shared.fuel = ctx.shared.fuel - 1
  if ctx.shared.fuel < 0 then out_of_fuel() end
end

---Charges for work that a C function of Lua's is about to do.
---@param amount number
function guards.burn(amount)
  if amount > ctx.shared.fuel then out_of_fuel() end
  ctx.shared.fuel = ctx.shared.fuel - amount
end

---@param length number
function guards.check_length(length)
  if length > LONGEST_TEXT then
    errors.raise("this text would be longer than 16 MiB", { note = "look for a loop that keeps adding to it" })
  end
end

---Charges for making a text of this many bytes.
---@param length number
function guards.make_text(length)
  guards.check_length(length)
  guards.burn(length / 16)
end

---@param text any
---@return any
function guards.joined(text)
  if type(text) == "string" then guards.make_text(#text) end
  return text
end

---Comparing long texts takes long.
---@generic T
---@param value T
---@return T
function guards.compared(value)
  if type(value) == "string" and #value > 256 then guards.burn(#value / 256) end
  return value
end

---So does passing on thousands of arguments.
---@param ... any
---@return any ...
function guards.spread(...)
  if select("#", ...) > 32 then guards.burn(select("#", ...) / 32) end
  return ...
end

---On ARM64, LuaJIT multiplies whole numbers as integers, so `-1 * 0` is 0 there and -0 elsewhere. Whatever
---could tell the two apart takes its operand through here.
---@generic T
---@param value T
---@param action? string What is about to be done with it.
---@param name? string What the script calls it. Lua's own error could no longer say.
---@return T
function guards.unsigned(value, action, name)
  if type(value) == "number" then return value + 0 end
  if name and (value == nil or type(value) == "boolean") then
    error("attempt to " .. action .. " '" .. name .. "', a " .. type(value) .. " value", 0)
  end
  return value
end

---`^` would call the system's library, whose last digit differs from one system to the next.
---@param base number
---@param exponent number
---@return number
function guards.pow(base, exponent)
  if type(base) ~= "number" or type(exponent) ~= "number" then
    errors.argument("^", "numbers", type(base) == "number" and exponent or base)
  end
  if exponent == 2 then return base * base end
  return (C.pow(ctx, base, exponent))
end

local pow = guards.pow
local exponent_type = ffi.metatype("struct exponent", {
  __pow = function(base, exponent) return (pow(base, exponent.value)) end,
})

---Wraps the right side of `^`, so that the operator itself stays, and its operands keep their order.
---@param value any
---@return any
function guards.exponent(value)
  if type(value) ~= "number" then errors.argument("^", "numbers", value) end
  return (exponent_type(value))
end

---@param ... any
---@return any ...
function guards.keep(...) return ... end

---@param target table
---@param name any
---@param member? string
local function refuse_change(target, name, member)
  if member and guards.libraries[target] and ctx.shared.mode == LOADING and rawget(target, member) == nil then
    return
  end
  local subject = type(name) == "string" and "`" .. name .. "`" or "this table"
  if frozen[target] == true then
    errors.raise(
      subject .. " was made while the script loaded, so a callback cannot change it",
      { note = HIDDEN_STATE }
    )
  end
  errors.raise(subject .. " is read-only", {
    note = frozen[target] --[[@as string]],
  })
end

local watched = { changes = 0 }

---Has the next change to a table counted.
---@param target table
function guards.watch(target) frozen[target] = frozen[target] or false end

---@return number
function guards.watched_changes() return watched.changes end

---@param target table One that is frozen or watched.
---@param name? any
---@param member? string
local function note_change(target, name, member)
  if frozen[target] then return refuse_change(target, name, member) end
  frozen[target], watched.changes = nil, watched.changes + 1
end

---Comes between the last call in an assignment to an item, and the change.
---@generic T
---@param value T
---@param target any Nil if it is not known.
---@return T
function guards.about_to_store(value, target)
  if target == nil then
    watched.changes = watched.changes + 1
  elseif type(target) == "table" and frozen[target] == false then
    note_change(target)
  end
  return value
end

---@param target table
---@return table? # Where Lua puts a new key in its place.
local function forwarded_to(target)
  local metatable = metatable_of(target)
  local other = metatable and rawget(metatable, "__newindex")
  return type(other) == "table" and other or nil
end

---@param target table?
local function check_forwarding(target)
  for _ = 1, LONGEST_CHAIN do
    target = target and forwarded_to(target)
    if not target then return end
    if frozen[target] ~= nil then note_change(target, "__newindex") end
  end
end

---@generic T
---@param target T
---@param name? string
---@param member? string The key, if it may be meant as an addition to a library.
---@return T
function guards.writable(target, name, member)
  local kind = type(target)
  if kind == "table" then
    if frozen[target] ~= nil then note_change(target, name, member) end
    if forwarded_to(target) then check_forwarding(target) end
  elseif kind ~= "cdata" then
    local subject = type(name) == "string" and "`" .. name .. "`" or "this"
    errors.raise(subject .. " is " .. errors.describe(target) .. ", which has no fields to set", {
      note = target == nil and "a search or a birth can give nil, so test for it first: if other then ... end" or nil,
    })
  elseif istype(vec_type, target) then
    errors.raise("a vec cannot be changed", { note = "make a new one, as in me.vel = vec(1, me.vel.y)" })
  end
  return target
end

---Whether what is being made now will outlive every callback.
---@return boolean
function guards.is_loading() return ctx.shared.mode == LOADING end

---@param made_while_loading boolean
---@param name string
function guards.assign(made_while_loading, name)
  if made_while_loading and ctx.shared.mode ~= LOADING then
    errors.raise(
      "`" .. name .. "` was made while the script loaded, so a callback cannot change it",
      { note = HIDDEN_STATE }
    )
  end
end

---Freezes every table that a value leads to, through tables and scripts' functions.
---@param root any
function guards.freeze(root)
  local seen, waiting = {}, {}
  local function meet(value)
    local kind = type(value)
    if (kind == "table" or kind == "function") and not seen[value] then
      seen[value], waiting[#waiting + 1] = true, value
    end
  end
  meet(root)
  while #waiting > 0 do
    local value = table.remove(waiting)
    if type(value) == "table" then
      frozen[value] = frozen[value] or true
      meet(debug.getmetatable(value))
      for key, inner in next, value do
        meet(key)
        meet(inner)
      end
    elseif getfenv(value) ~= _G then
      closures.lasting[value] = true
      for index = 1, debug.getinfo(value, "u").nups do
        meet((select(2, debug.getupvalue(value, index))))
      end
    end
  end
end

return guards
