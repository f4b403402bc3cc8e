-- Timers: setting them, cancelling them, and the loop that runs those that are due.

local closures = require("closures")
local errors = require("errors")
local ffi = require("ffi")
local handles = require("handles")
local model = require("model")
local native = require("native")
local values = require("values")
local warnings = require("warnings")

local C, ctx, ok, actor, type = native.C, native.ctx, native.ok, handles.actor, type
---The row that stands for the rules.
local RULES = -1

local methods, world = {}, {}
local timers = { methods = methods, world = world }

---By species, what its timers can name. The rules' are under `RULES`.
---@type table<integer, table<string, function>>
local callable = {}

---@param me any
---@param cause string?
local function die(me, cause) me:die(cause) end

---Of the engine's own methods, a timer can name `die`.
---@param owner integer
---@param name string
---@return function?
local function find(owner, name)
  local own = rawget(callable[owner], name)
  return own or name == "die" and owner ~= RULES and die or nil
end

function timers.bind()
  for species, holder in pairs(model.species) do
    callable[species] = rawget(holder.declared, "methods") or {}
  end
  callable[RULES] = rawget(model.world.declared, "functions") or {}
end

---@param caller string
---@param owner integer A species, or `RULES`.
---@param name any
---@return any # It never returns.
local function unknown(caller, owner, name)
  local part = owner == RULES and "functions" or "methods"
  local note = "declare it under `" .. part .. "`"
  if closures.is_function(name) then
    errors.raise("`" .. caller .. "` needs a name, since a function could not be saved with the run", { note = note })
  elseif type(name) ~= "string" then
    errors.argument(caller, "the name of one of the " .. part, name)
  end
  local start = owner == RULES and "the rules have no function"
    or "`" .. model.species_names[owner] .. "` has no method"
  return errors.unknown(start, name, errors.names(callable[owner]), note)
end

---Checks a timer's name, and pushes its value.
---@param caller string
---@param row integer
---@param name any
---@param value any
local function push(caller, row, name, value)
  model.require_world()
  local owner = row == RULES and RULES or ctx.shared.rows[row].species
  if not (name == nil and caller ~= "after" or type(name) == "string" and find(owner, name)) then
    unknown(caller, owner, name)
  elseif not values.push(value) then
    errors.argument(caller, "a number, true or false, text, a vec or an agent to pass on", value)
  end
end

---@param row integer?
---@param delay any
---@param name any
---@param value any
local function after(row, delay, name, value)
  errors.not_negative("after", delay, "a delay")
  if not row then return end
  push("after", row, name, value)
  ok(C.set_timer(ctx, row, delay, name, #name))
end

---@param row integer?
---@param name any
---@param value any
local function cancel(row, name, value)
  if not row then return end
  push("cancel", row, name, value)
  ok(C.cancel_timers(ctx, row, name or "", #(name or "")))
end

---@param row integer?
---@param name any
---@param value any
---@return number?
local function time_left(row, name, value)
  if not row then return nil end
  push("time_left", row, name, value)
  return ok(C.time_left(ctx, row, name or "", #(name or ""))) ~= 0 and ctx.shared.x or nil
end

function methods.after(me, delay, name, value) after(actor(me, "after"), delay, name, value) end
function methods.cancel(me, name, value) cancel(actor(me, "cancel"), name, value) end
function methods.time_left(me, name, value) return (time_left(actor(me, "time_left"), name, value)) end

function world.after(delay, name, value) after(RULES, delay, name, value) end
function world.cancel(name, value) cancel(RULES, name, value) end
function world.time_left(name, value) return (time_left(RULES, name, value)) end

function timers.run()
  while true do
    local row = ok(C.next_timer(ctx))
    if row < RULES then return end
    local name = ffi.string(ctx.shared.text, ctx.shared.text_length)
    local method = find(row == RULES and RULES or ctx.shared.species, name)
    if not method then
      local note = "it was set before a reload or a change of species; cancel it first, or declare that name again"
      local owner = row == RULES and "the rules have" or "`" .. model.species_names[ctx.shared.species] .. "` has"
      warnings.warn("a timer for `" .. name .. "` fell due, but " .. owner .. " nothing of that name", note)
    elseif row == RULES then
      method(values.receive(C.timer_value(ctx)))
    else
      method(handles.own, values.receive(C.timer_value(ctx)))
    end
  end
end

return timers
