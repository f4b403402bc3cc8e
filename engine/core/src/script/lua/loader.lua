-- Running the top level of each script once, and `require`.
local assignments = require("assignments")
local closures = require("closures")
local compiler = require("compiler")
local errors = require("errors")
local ffi = require("ffi")
local fields = require("fields")
local globals = require("globals")
local guards = require("guards")
local keys = require("keys")
local loops = require("loops")
local model = require("model")
local native = require("native")
local sandbox = require("sandbox")
local sequences = require("sequences")
local vec = require("vec")

local loader = {}

---@class Script
---@field name string
---@field code string
---@field lifted { call: string?, maker: string }[] The functions that have been moved out of it.
---@field outlines table<string, string>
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

---What rewritten code calls, by the names in `GUARDS` of rewrite/mod.rs.
local GUARDS = {
  about_to_store = guards.about_to_store,
  aliased = globals.aliased,
  assign = guards.assign,
  boxed = loops.boxed,
  burn = guards.burn,
  closure = closures.new,
  compared = guards.compared,
  constructed_key = keys.constructed,
  define = globals.define,
  exponent = guards.exponent,
  fixed = globals.fixed,
  fuel = guards.fuel,
  glanced = loops.glanced,
  is_loading = guards.is_loading,
  joined = guards.joined,
  keep = guards.keep,
  key = keys.assigned,
  length = sequences.length,
  matched = fields.matched,
  parted = vec.parted,
  roomy = sequences.roomy,
  spread = guards.spread,
  stored = assignments.stored,
  stored_with_others = assignments.stored_with_others,
  take_sample = function() end,
  tested = globals.tested,
  under = closures.under,
  unboxed = loops.unboxed,
  unboxed_for_handles = loops.unboxed_for_handles,
  unsigned = guards.unsigned,
  vec = native.vec_type,
  writable = guards.writable,
}

---By a script's name, how often each of its lines has run. Only a profile's scripts count them.
---@type table<string, { runs: any, lines: integer }>
loader.counts = {}

---@param name string
---@param code string
---@return fun(line: integer)
local function counter(name, code)
  local lines = select(2, string.gsub(code, "\n", ""))
  local runs = ffi.new("double[?]", lines + 1)
  loader.counts[name] = { runs = runs, lines = lines }
  return function(line) runs[line] = runs[line] + 1 end
end

---Lua allows a function 60 upvalues, and each guard that it calls takes one of the script's.
---@param code string
---@param own_guards table
---@return string
local function with_guards_in_one_upvalue(code, own_guards)
  local function through_table(guard, after) return own_guards[guard] and "_faunarium_guards." .. guard .. after end
  return (string.gsub(code, "_faunarium_([%w_]+)([(%[.])", through_table))
end

---@param name string
---@param code string As rewrite/ made it.
---@param lifted { call: string?, maker: string }[]
---@param require_here? function
---@param ... string What its `...` gives.
---@return any
local function execute(name, code, lifted, require_here, ...)
  local own_guards = setmetatable({ count = counter(name, code), joins = compiler.new_joins() }, { __index = GUARDS })
  if require("engine").is_probed then require("tracer")(own_guards, name) end
  local kinds = {}
  local function compile(part)
    local chunk, problem = load(part, "=" .. name, "t", sandbox)
    if not chunk and string.find(problem or "", "upvalues", 1, true) then
      chunk, problem = load(with_guards_in_one_upvalue(part, own_guards), "=" .. name, "t", sandbox)
    end
    if not chunk then error(problem, 0) end
    return (chunk(require_here, own_guards, kinds))
  end
  for number, forms in ipairs(lifted) do
    kinds[number] = closures.new_kind(forms.call and compile(forms.call), compile(forms.maker))
  end
  return compile(code)(...)
end

---@param code string
---@param lifted { call: string?, maker: string }[]
---@return string? # What it returns, as Lua.
function loader.console(code, lifted) return require("literals")((execute("console", code, lifted))) end

---One of a script's functions as rewrite/outline.rs gives it.
---@param name string
---@param key string
---@return table?
function loader.outline(name, key)
  for _, script in ipairs(scripts) do
    local outline = script.name == name and script.outlines[key]
    if type(outline) == "string" then script.outlines[key] = assert(loadstring("return " .. outline))() end
    if outline then
      return script.outlines[key] --[[@as table]]
    end
  end
end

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
    local result = execute(script.name, script.code, script.lifted, require_here, unpack({ script.module_name }))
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
