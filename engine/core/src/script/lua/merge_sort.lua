-- A stable sort, so that ties fall the same way on every system.
local closures = require("closures")

-- Short runs are sorted by insertion, and then merged. So a list that is nearly in order takes few comparisons.
local SORT = [[
local new_table = ...
local min, rawequal = math.min, rawequal
local LONGEST_RUN, RUN = 12, 8

-- One loop in place of three, which LuaJIT makes far better code of.
local function sort_runs(items, count, width, before)
  local first, sorted, hole, item, last_answer = 1, 1, 2, items[2], nil
  while sorted < count do
    local goes_on = false
    if hole > first then
      goes_on = before(item, items[hole - 1])
      if goes_on ~= nil then last_answer = goes_on end
    end
    if goes_on then
      items[hole], hole = items[hole - 1], hole - 1
    else
      items[hole], sorted = item, sorted + 1
      hole, item = sorted + 1, items[min(sorted + 1, count)]
      if hole - first == width then first = hole end
    end
  end
  return last_answer
end

local function merge_runs(items, count, width, before, last_answer)
  local from, to = items, new_table(count, 0)
  while width < count do
    for start = 1, count, 2 * width do
      local left, middle, finish = start, min(start + width, count + 1), min(start + 2 * width, count + 1)
      if middle < finish and not before(from[middle], from[middle - 1]) then middle = finish end
      local right = middle
      for index = start, finish - 1 do
        local takes_right = left == middle
        if left < middle and right < finish then
          takes_right = before(from[right], from[left])
          if takes_right ~= nil then last_answer = takes_right end
        end
        if takes_right then
          to[index], right = from[right], right + 1
        else
          to[index], left = from[left], left + 1
        end
      end
    end
    from, to, width = to, from, 2 * width
  end
  for index = 1, rawequal(from, items) and 0 or count do
    items[index] = from[index]
  end
  return last_answer
end

return function(items, count, before)
  if count <= LONGEST_RUN then return (sort_runs(items, count, count + 1, before)) end
  return (merge_runs(items, count, RUN, before, sort_runs(items, count, RUN, before)))
end]]
local sort_for = closures.specialised("sort", SORT, require("table.new"))

---Sorts `items[1..count]`, and gives the last answer of `before` that was not nil.
---@param items table
---@param count number
---@param before fun(a: any, b: any): any
---@return any
return function(items, count, before)
  if count < 2 then return nil end
  return (sort_for(before)(items, count, before))
end
