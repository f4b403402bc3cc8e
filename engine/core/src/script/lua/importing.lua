-- `importer(function(file) ... end)`: turning another program's file into a scenario's values.
local errors = require("errors")
local guards = require("guards")

local importing = {}

local outcome = { settings = {} }

---What the importer has set, and why it gave up, if it did. declaration/import.rs reads this.
---@return table
function importing.outcome() return outcome end

---As deep as declaration/import.rs reads.
local DEEPEST = 12

---An importer may fill one table again for each line.
---@param value any
---@param depth integer
---@return any
local function copied(value, depth)
  if type(value) ~= "table" then return value end
  if depth > DEEPEST then errors.raise("this value nests too deeply") end
  local copy = {}
  for key, item in next, value do
    guards.burn(1)
    copy[key] = copied(item, depth + 1)
  end
  return copy
end

---@param read fun(file: table)
---@param lines string[]
function importing.run(read, lines)
  local file = { lines = lines }
  function file.set(path, value, line)
    if type(path) ~= "string" then errors.argument("set", 'a path such as "world.size"', path) end
    if value == nil then errors.argument("set", "a value", value) end
    line = line and errors.number("set", line)
    table.insert(outcome.settings, { path = path, value = copied(value, 1), line = line })
  end
  function file.fail(line, message, choices)
    if type(message) ~= "string" then errors.argument("fail", "a message", message) end
    outcome.failure = outcome.failure or { line = errors.number("fail", line), message = message, choices = choices }
    errors.raise(message)
  end
  read(file)
end

return importing
