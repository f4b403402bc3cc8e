-- How LuaJIT's compiler is set for scripts.
local engine = require("engine")
local jit = require("jit") --[[@as { attach: function, off: function }]]
local set = require("jit.opt").start

-- The defaults leave a step with an inner loop in the interpreter, at many times the cost.
set("loopunroll=60", "hotexit=200", "maxtrace=8000", "maxmcode=32768")
-- Each field that a step names is a constant or several, and a long step passes the usual 500.
set("maxirconst=4000", "maxrecord=12000", "maxsnap=1000")
if not engine.jit then jit.off() end

---LuaJIT's codes for a trace with too many instructions, snapshots or spilt values.
local TOO_LARGE = { [2] = true, [4] = true, [30] = true }

local compiler = {
  ---Told of each event too, since LuaJIT keeps only one listener.
  ---@type function?
  listener = nil,
}

---Hoisting from a loop doubles its trace, so a loop that has proved too large is compiled without.
---@type table<function, true>
local unhoisted = setmetatable({}, { __mode = "k" })
---The function in which the present trace began.
local origin

---@param event string
---@param trace integer
---@param func function
---@param position integer
---@param detail any
local function on_trace(event, trace, func, position, detail)
  if event == "start" then
    origin = func
    set(unhoisted[func] and "-loop" or "+loop")
  elseif event == "abort" and TOO_LARGE[detail] then
    unhoisted[origin] = true
  end
  if compiler.listener then compiler.listener(event, trace, func, position, detail) end
end
jit.attach(on_trace, "trace")

return compiler
