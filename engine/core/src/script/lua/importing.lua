-- `importer(function(file) ... end)`: turning another program's file into a scenario's values.
local errors = require("errors")

local importing = {}

local outcome = { settings = {} }

---What the importer has set, and why it gave up, if it did. declaration/import.rs reads this.
---@return table
function importing.outcome() return outcome end

---@param read fun(file: table)
---@param lines string[]
function importing.run(read, lines)
  local file = { lines = lines }
  function file.set(path, value, line)
    if type(path) ~= "string" then errors.argument("set", 'a path such as "world.size"', path) end
    if value == nil then errors.argument("set", "a value", value) end
    table.insert(outcome.settings, { path = path, value = value, line = line and errors.number("set", line) })
  end
  function file.fail(line, message, choices)
    if type(message) ~= "string" then errors.argument("fail", "a message", message) end
    outcome.failure = outcome.failure or { line = errors.number("fail", line), message = message, choices = choices }
    errors.raise(message)
  end
  read(file)
end

return importing
