-- Running the top level of each script once, and `require`.
local assignments = require("assignments")
local errors = require("errors")
local filters = require("filters")
local globals = require("globals")
local guards = require("guards")
local keys = require("keys")
local model = require("model")
local sandbox = require("sandbox")
local sequences = require("sequences")

local loader = {}

---@class Script
---@field name string
---@field code string
---@field module_name? string The name by which it was first required.
---@field modules table<string, integer> The script that each name which it requires leads to.
---@field missing table<string, string> The names that lead nowhere, each with the message to raise.

---@type Script[]
local scripts = {}
---What each script returned, by its number from 0.
local returned, running = {}, {}
---The first module that a script asked for by a name which it worked out.
---@type { script: integer, name: string }?
local wanted

---What rewritten code calls, by the names in `GUARDS` of rewrite/mod.rs. Each script adds its own `lift`.
local GUARDS = {
  __index = {
    aliased = globals.aliased,
    assign = guards.assign,
    burn = guards.burn,
    compared = guards.compared,
    constructed_key = keys.constructed,
    define = globals.define,
    exponent = guards.exponent,
    fuel = guards.fuel,
    is_loading = guards.is_loading,
    joined = guards.joined,
    keep = guards.keep,
    key = keys.assigned,
    length = sequences.length,
    spread = guards.spread,
    stored = assignments.stored,
    stored_with_others = assignments.stored_with_others,
    tested = globals.tested,
    where = filters.where_lifted,
    writable = guards.writable,
  },
}

---@param name string
---@param code string As rewrite/ made it.
---@param require_here? function
---@param ... string What its `...` gives.
---@return any
local function execute(name, code, require_here, ...)
  local chunk, problem = load(code, "=" .. name, "t", sandbox)
  if not chunk then error(problem, 0) end
  ---@param lifted string A filter that is to be a function of its own.
  local function lift(lifted) return execute(name, lifted) end
  return chunk(require_here, setmetatable({ lift = lift }, GUARDS))(...)
end

---@param code string
function loader.console(code) execute("console", code) end

---@param name string
---@return table?
local function library_named(name)
  local library = rawget(sandbox, name)
  return guards.libraries[library] and library or nil
end

local run

---`require`
---@param number integer The script that calls it.
---@param module any
---@return any
local function require_in(number, module)
  local script = scripts[number + 1]
  if script.modules[module] then return run(script.modules[module]) end
  if script.missing[module] then return library_named(module) or errors.raise(script.missing[module]) end

  if type(module) ~= "string" then errors.argument("require", "the name of a module", module) end
  -- The engine finds the file, and loads everything again.
  wanted = wanted or { script = number, name = module }
  return errors.raise("in a callback, `require` needs the name of a module, written out", {
    note = 'for lib/herd.lua, write require("lib.herd")',
  })
end

---@param number integer
---@return any
function run(number)
  if returned[number] == nil then
    local script = scripts[number + 1]
    if running[number] then
      local note = "two modules require each other"
      errors.raise("`" .. script.name .. "` is required while it is still loading", { note = note })
    end
    running[number] = true
    model.modules[script.name] = script.module_name ~= nil
    local function require_here(module) return (require_in(number, module)) end
    local result = execute(script.name, script.code, require_here, unpack({ script.module_name }))
    returned[number] = result == nil or result
  end
  return returned[number]
end

---@param all Script[]
function loader.load(all)
  scripts = all
  for number = 0, #scripts - 1 do
    run(number)
  end
  guards.freeze({ returned, sandbox })
end

---@return { script: integer, name: string }?
function loader.wanted() return wanted end

---@param number integer
---@return any
function loader.returned(number) return returned[number] end

---What a script passed to `species`, `rules` or `importer`.
---@param number? integer
---@return any
function loader.declared(number) return number and rawget(returned[number], "default") or {} end

return loader
