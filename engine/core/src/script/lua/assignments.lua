-- What rewrite/assignment.rs passes values through on their way into a table or a field.
local sequences = require("sequences")
local values = require("values")

local is_view, type = values.is_view, type

local assignments = {}

---@param holder any
---@param value any
---@return any
local function stored(holder, value)
  if value == nil and type(holder) == "table" then sequences.before_removal(holder) end
  return value
end
assignments.stored = stored

---The same for one of several. A view is copied at once, since another of them may replace its field.
---@param holder any
---@param value any
---@return any
function assignments.stored_with_others(holder, value)
  if type(holder) == "cdata" and is_view(value) then return (values.as_table(value)) end
  return (stored(holder, value))
end

return assignments
