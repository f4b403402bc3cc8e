-- Reads a grid that has a row and a column for each organism.

---@param grid string Each line is a name, and then a word for each column. Columns are in the order of the rows.
---@return { row: string, column: string, word: string }[]
return function(grid)
  local names, lines, all = {}, {}, {}
  for name, line in grid:gmatch("([%l_]+) +|([^\n]+)") do
    table.insert(names, name)
    table.insert(lines, line)
  end
  for index, line in ipairs(lines) do
    local column = 0
    for word in line:gmatch("%S+") do
      column = column + 1
      table.insert(all, { row = names[index], column = names[column], word = word })
    end
    assert(column == 12 and #names == 12, "the grid must be 12 x 12")
  end
  return all
end
