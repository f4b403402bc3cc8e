-- Where the engine enters Lua, and where it learns what went wrong.
local compiler = require("compiler")
local agent = require("agent")
local errors = require("errors")
local ffi = require("ffi")
local given = require("given")
local loader = require("loader")
local model = require("model")
local native = require("native")
local turns = require("turns")
local warnings = require("warnings")
local world = require("world")

local DEEPEST_FRAME = 100

local tasks = {
  load = loader.load,
  returned = loader.returned,
  wanted_module = loader.wanted,
  console = loader.console,

  read_params = world.read_params,
  turns = turns.run,
  init_with_given = require("life").init_with_given,
  timers = require("timers").run,
  hook = turns.hook,
  call = turns.call,
  measure = turns.measure,
  map_cells = turns.map_cells,
  translate = turns.translate,
  convert = turns.convert,
}

-- Most runs never load these.
function tasks.imported() return require("importing").outcome() end

function tasks.looks(species) require("display").looks(species) end

function tasks.display() require("display").run() end

function tasks.begin_profile() require("sampler").start() end

function tasks.begin_sampling() require("sampler").begin_sampling() end

function tasks.end_profile() return require("sampler").stop() end

function tasks.import(script, lines) require("importing").run(loader.declared(script), lines) end

function tasks.bind(description)
  native.define_row(description.row_words)
  require("heap").bind(description.heap_width, description.species, description.world)
  model.bind(description, loader.declared)
  agent.bind()
  require("cell").bind()
  world.bind(description)
  require("life").bind()
  require("wandering").bind()
  require("networks").bind()
  require("timers").bind()
end

local exports = {}
local failed_thread, reason

---Runs a task in a coroutine, whose stack outlives any error, even a lack of memory.
---@param task string
---@param ... any
---@return boolean succeeded, any result, table[]? warnings
function exports.run(task, ...)
  warnings.begin_task()
  given.begin_task()
  local thread = coroutine.create(tasks[task])
  local succeeded, result = coroutine.resume(thread, ...)
  if not succeeded then
    failed_thread, reason, result = thread, result, nil
  end
  if #warnings.pending == 0 then return succeeded, result end
  local raised = warnings.pending
  warnings.pending = {}
  return succeeded, result, raised
end

---Describes the last failure for failure.rs.
---@return table
function exports.explain()
  local advice = errors.last.message == reason and errors.last.advice or {}
  local frames = {}
  for level = 0, DEEPEST_FRAME do
    local info = debug.getinfo(failed_thread, level, "Sl")
    frames[#frames + 1] = info and { chunk = string.sub(info.source, 2), line = info.currentline }
  end
  if advice.blame then
    local info = debug.getinfo(advice.blame, "S")
    frames[#frames + 1] = { chunk = string.sub(info.source, 2), line = info.linedefined }
  end
  local message = type(reason) == "string" and reason
    or "the script raised " .. errors.describe(reason) .. " as an error"
  failed_thread, reason = nil, nil
  return {
    message = message,
    frames = frames,
    note = advice.note,
    hint = advice.hint,
    word = advice.word,
    choices = advice.choices,
    is_warning = advice.is_warning,
  }
end

---@param value any
---@return number?, number?, number?
function exports.vec_parts(value)
  if ffi.istype(native.vec_type, value) then return value.x, value.y, value.z end
end

-- The collector starts when the heap has doubled, so memory that is never touched makes it start less often.
exports.ballast = require("string.buffer").new(require("engine").BALLAST)

compiler.start()

return exports
