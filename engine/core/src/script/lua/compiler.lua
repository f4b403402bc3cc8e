-- How LuaJIT's compiler is set for scripts.
local engine = require("engine")
local jit = require("jit") --[[@as { attach: function, off: function, on: function }]]
local trace_info = require("jit.util").traceinfo --[[@as fun(trace: integer): { nins: integer }]]
local set = require("jit.opt").start

---How often a trace is left at one place before what follows is compiled.
local HOT_EXIT = 200

-- The defaults leave a step with an inner loop in the interpreter, at many times the cost.
set("loopunroll=60", "hotexit=" .. HOT_EXIT, "maxside=200", "maxtrace=8000", "maxmcode=32768")
-- Each field that a step names is a constant or several, and a long step passes the usual 500.
set("maxirconst=4000", "maxrecord=12000", "maxsnap=1000")
-- What runs as a VM starts is not run again.
jit.off()

---LuaJIT's codes for a trace with too many instructions, snapshots or spilt values.
local TOO_LARGE = { [2] = true, [4] = true, [30] = true }

local compiler = {
  ---Told of each event too, since LuaJIT keeps only one listener.
  ---@type function?
  listener = nil,
  ---By a function, what to do when its trace is given up for meeting a loop in what it calls.
  ---@type table<function, function>
  on_inner_loop = {},
}

---Hoisting from a loop doubles its trace, so a loop that has proved too large is compiled without.
---@type table<function, true>
local unhoisted = setmetatable({}, { __mode = "k" })
---The function in which the present trace began.
local origin

---LuaJIT bans a loop for good after a dozen failures, with all code that leads to it. But these may pass: the
---loop was over too soon, as over a list that is still short, or it met an inner loop, or went round one.
local LEFT_LOOP, INNER_LOOP, UNROLLED_LOOP = 8, 9, 10
local PASSING = { [LEFT_LOOP] = true, [INNER_LOOP] = true, [UNROLLED_LOOP] = true }

---LuaJIT waits twice as long after each such failure. Meanwhile the traces that lead to the loop take in one turn
---of it after another, in every variant, and grow long. So after a long trace, loops get some quick tries.
local LONG_TRACE, QUICK_TRIES = 400, 8
local tries_left = 0

local function try_loops_again()
  if tries_left == 0 then return end
  tries_left = tries_left - 1
  -- This starts all its counts afresh.
  jit.off()
  jit.on()
end

---A loop at which traces meet: see rewrite/joins.rs.
local JOIN = "return function(turns) for _ = 1, turns do end end"
local TURNS_TO_COMPILE = 300
---@type table<table, true>
local tables_of_joins = setmetatable({}, { __mode = "k" })

---@param joins table
---@param number integer
---@return fun(turns: integer)
local function add_join(joins, number)
  local join = assert(loadstring(JOIN, "=faunarium/join"))()
  -- A script goes through it once, which would never have it compiled.
  join(TURNS_TO_COMPILE)
  -- What follows it is as hot as what led to it, and need not wait as long as a branch does.
  for _ = 1, HOT_EXIT - 20 do
    join(1)
  end
  joins[number] = join
  return join
end
jit.off(add_join)

---A script's joins, each made when it is first reached.
---@return table<integer, fun(turns: integer)>
function compiler.new_joins()
  local joins = setmetatable({}, { __index = add_join })
  tables_of_joins[joins] = true
  return joins
end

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
  elseif event == "abort" and PASSING[detail] then
    jit.on(origin)
    if detail == LEFT_LOOP then try_loops_again() end
    local react = detail == INNER_LOOP and func ~= origin and compiler.on_inner_loop[origin]
    if react then react() end
  elseif event == "stop" and trace_info(trace).nins > LONG_TRACE then
    tries_left = QUICK_TRIES
    try_loops_again()
  elseif event == "flush" then
    for joins in pairs(tables_of_joins) do
      require("table.clear")(joins)
    end
  end
  if compiler.listener then compiler.listener(event, trace, func, position, detail) end
end
jit.attach(on_trace, "trace")

function compiler.start()
  if engine.jit then jit.on() end
end

return compiler
