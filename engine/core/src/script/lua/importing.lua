-- `importer(function(file) ... end)`: turning another program's file into a scenario's values.
local fault = require("fault")

local importing = {}

local outcome = { settings = {} }

---What the importer has set, and why it gave up, if it did. import.rs reads this.
---@return table
function importing.outcome() return outcome end

---@param read fun(file: table)
---@param lines string[]
function importing.run(read, lines)
  local file = { lines = lines }
  function file.set(path, value, line)
    if type(path) ~= "string" then fault.argument("set", 'a path such as "world.size"', path) end
    if value == nil then fault.argument("set", "a value", value) end
    table.insert(outcome.settings, { path = path, value = value, line = line and fault.number("set", line) })
  end
  function file.fail(line, message, choices)
    if type(message) ~= "string" then fault.argument("fail", "a message", message) end
    outcome.failure = outcome.failure or { line = fault.number("fail", line), message = message, choices = choices }
    fault.raise(message)
  end
  read(file)
end

return importing
