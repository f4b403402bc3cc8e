-- A stable sort, so that ties fall the same way on every system.
local closures = require("closures")

-- Short lists are sorted by insertion, and longer ones by merging.
local SORT = [[
local min, rawequal = math.min, rawequal
return function(items, count, before)
  local last_answer
  if count <= 8 then
    -- One loop in place of two, which LuaJIT makes far better code of.
    local sorted, hole, item = 1, 2, items[2]
    while sorted < count do
      local goes_on = false
      if hole > 1 then
        goes_on = before(item, items[hole - 1])
        if goes_on ~= nil then last_answer = goes_on end
      end
      if goes_on then
        items[hole], hole = items[hole - 1], hole - 1
      else
        items[hole], sorted = item, sorted + 1
        hole, item = sorted + 1, items[sorted < count and sorted + 1 or 1]
      end
    end
    return last_answer
  end
  local from, to, width = items, {}, 1
  while width < count do
    for start = 1, count, 2 * width do
      local left, middle, finish = start, min(start + width, count + 1), min(start + 2 * width, count + 1)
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
end]]
local sort_for = closures.specialised("sort", SORT)

---Sorts `items[1..count]`, and gives the last answer of `before` that was not nil.
---@param items table
---@param count number
---@param before fun(a: any, b: any): any
---@return any
return function(items, count, before)
  if count < 2 then return nil end
  return (sort_for(before)(items, count, before))
end
