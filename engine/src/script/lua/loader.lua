-- Running the top level of each script once, and `require`.
local fault = require("fault")
local guards = require("guards")
local sandbox = require("sandbox")

local loader = {}

---@type { [1]: string, [2]: string }[] Each script's name and code.
local scripts = {}
---@type table<string, integer>
local modules = {}
---What each script returned, by its number from 0.
local returned, running = {}, {}

---@param number integer
---@return any
local function run(number)
  if returned[number] == nil then
    local name, code = unpack(scripts[number + 1])
    if running[number] then
      fault.raise("`" .. name .. "` is required while it is still loading", { note = "two modules require each other" })
    end
    running[number] = true
    local chunk, problem = load(code, "=" .. name, "t", sandbox)
    if not chunk then error(problem, 0) end
    local g = guards
    local result = chunk(g.fuel, g.pow, g.joined, g.keep, g.writable, g.key, g.era, g.assign)()
    returned[number] = result == nil or result
  end
  return returned[number]
end

rawset(sandbox, "require", function(name)
  if modules[name] == nil then
    fault.raise(
      "`require` needs the name of a module, written out",
      { note = 'for lib/herd.lua, write require("lib.herd")' }
    )
  end
  return run(modules[name])
end)

---@param all { [1]: string, [2]: string }[]
---@param module_numbers table<string, integer>
function loader.load(all, module_numbers)
  scripts, modules = all, module_numbers
  for number = 0, #scripts - 1 do
    run(number)
  end
  guards.freeze(returned)
end

---@param number integer
---@return any
function loader.returned(number) return returned[number] end

---The table that a script passed to `species` or `rules`.
---@param number? integer
---@return table
function loader.declared(number) return number and rawget(returned[number], "default") or {} end

return loader
