-- Globals that are missing, and those that a library tests for, keeps in a local, or defines.
local agent = require("agent")
local errors = require("errors")
local guards = require("guards")
local hints = require("hints")
local native = require("native")
local sandbox = require("sandbox")
local world = require("world")

local globals = {}

---@param names string
---@return table<string, true>
local function set_of(names)
  local set = {}
  for name in string.gmatch(names, "%S+") do
    set[name] = true
  end
  return set
end

---Plain Lua always has these, so a library may keep one in a local and never use it.
local STANDARD =
  set_of("_G collectgarbage debug dofile getfenv io load loadfile loadstring module newproxy os package setfenv")
local OF_LUAJIT = set_of("ffi jit")
---Other versions and hosts of Lua have these, so a library expects that they may be nil.
local ELSEWHERE = set_of("_ENV arg bit32 love ngx utf8")
local MEMBERS_ELSEWHERE = set_of("clear dump foreach gfind maxinteger mininteger mod new pack tointeger type unpack")

---Where rewrite/globals.rs has callbacks find these. No script can replace one.
globals.fixed = native.fixed({
  ipairs = sandbox.ipairs,
  pairs = sandbox.pairs,
  type = sandbox.type,
  vec = sandbox.vec,
  math = native.fixed(sandbox.math),
  table = native.fixed(sandbox.table),
  world = native.fixed(sandbox.world),
})

local built_in = set_of(table.concat(errors.names(sandbox), " "))

local OWNERS = {
  { prefix = "me.", names = agent.properties },
  { prefix = "me:", names = errors.names(agent.methods) },
  { prefix = "math.", names = errors.names(sandbox.math) },
  { prefix = "world.", names = world.names },
}

---@param name string
---@return any # It never returns.
local function missing(name)
  if STANDARD[name] or OF_LUAJIT[name] then
    errors.raise("`" .. name .. "` is not available to scripts", {
      note = "a model can reach nothing outside its world, so that it is safe to run and repeats exactly",
    })
  end
  local hint = hints.variable(name, OWNERS)
  if hint then errors.raise("there is no variable `" .. name .. "`", { hint = hint }) end
  local note = "declare it with `local` above this line; a field is me.NAME, and a parameter p.NAME"
  return errors.unknown("there is no variable", name, errors.names(sandbox), note)
end

setmetatable(sandbox, {
  __index = function(_, name) return missing(name) end,
})

---`name` or `name.member`, where a script asks only whether it is there.
---@param name string
---@param member? string
---@return any
function globals.tested(name, member)
  if name == "_G" and member then return rawget(sandbox, member) end
  local value = rawget(sandbox, name)
  if value ~= nil then
    if member then return rawget(value, member) end
    return value
  elseif guards.is_loading() or STANDARD[name] or OF_LUAJIT[name] or ELSEWHERE[name] then
    return nil
  end
  return missing(name)
end

---Stands for something that is withheld, and fails only when it is called.
---@param name string
---@return table
local function placeholder(name)
  return setmetatable({}, {
    __metatable = false,
    __call = function() missing(name) end,
    __index = function(self, member)
      if name == "_G" then return rawget(sandbox, member) end
      return self
    end,
  })
end

---`name` or `name.member`, where a file keeps it in a local as it loads.
---@param name string
---@param member? string
---@return any
function globals.aliased(name, member)
  if name == "_G" and member then return globals.aliased(member) end
  local value = rawget(sandbox, name)
  if value == nil and STANDARD[name] then return placeholder(name) end
  if value == nil and (OF_LUAJIT[name] or ELSEWHERE[name]) then return nil end
  if not member then return sandbox[name] end
  if value and MEMBERS_ELSEWHERE[member] then return rawget(value, member) end
  return sandbox[name][member]
end

---Called before a module assigns to a global, which it may do only as it loads.
---@param name string
function globals.define(name)
  if built_in[name] then
    errors.raise("`" .. name .. "` is built in, and cannot be replaced", { hint = "write `local` before it" })
  elseif not guards.is_loading() then
    local meant = hints.declared(name)
    errors.raise("`" .. name .. "` is a global, and globals are read-only", {
      hint = meant and "write `" .. meant .. "`" or "write `local` where it is first set",
    })
  end
end

return globals
