-- Running the top level of each script once, and `require`.
local errors = require("errors")
local guards = require("guards")
local sandbox = require("sandbox")
local filters = require("filters")

local loader = {}

---@class Script
---@field name string
---@field code string
---@field modules table<string, integer> The script that each name which it requires leads to.

---@type Script[]
local scripts = {}
---What each script returned, by its number from 0.
local returned, running = {}, {}

---@param name string
---@param code string As rewrite.rs made it.
---@param require_here? function
---@return any
local function execute(name, code, require_here)
  local chunk, problem = load(code, "=" .. name, "t", sandbox)
  if not chunk then error(problem, 0) end
  ---@param lifted string A filter that is to be a function of its own.
  local function lift(lifted) return execute(name, lifted) end
  local g, where = guards, filters.where_lifted
  return chunk(
    require_here,
    g.fuel,
    g.exponent,
    g.joined,
    g.keep,
    g.writable,
    g.key,
    g.is_loading,
    g.assign,
    lift,
    where
  )()
end

---@param code string
function loader.console(code) execute("console", code) end

---@param number integer
---@return any
local function run(number)
  if returned[number] == nil then
    local script = scripts[number + 1]
    local name, code = script.name, script.code
    if running[number] then
      errors.raise(
        "`" .. name .. "` is required while it is still loading",
        { note = "two modules require each other" }
      )
    end
    running[number] = true
    local function require_here(module)
      return run(script.modules[module] or errors.raise("`require` needs the name of a module, written out", {
        note = 'for lib/herd.lua, write require("lib.herd")',
      }))
    end
    local result = execute(name, code, require_here)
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
  guards.freeze(returned)
end

---@param number integer
---@return any
function loader.returned(number) return returned[number] end

---What a script passed to `species`, `rules` or `importer`.
---@param number? integer
---@return any
function loader.declared(number) return number and rawget(returned[number], "default") or {} end

return loader
