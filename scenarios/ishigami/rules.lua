-- The constants are those for which the indices are usually quoted.
local A, B = 7, 0.1

---@return number
local function ishigami()
  local p = world.params
  return math.sin(p.x1) + A * math.sin(p.x2) ^ 2 + B * p.x3 ^ 4 * math.sin(p.x1)
end

return rules {
  functions = { ishigami = ishigami },
  display = function() world.show_text("y", ishigami()) end,
}
