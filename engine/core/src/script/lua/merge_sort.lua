-- A stable sort, so that ties fall the same way on every system.

---Sorts `items[1..count]`, and gives the last answer of `before` that was not nil.
---@param items table
---@param count number
---@param before fun(a: any, b: any): any
---@return any
return function(items, count, before)
  local from, to, width, last_answer = items, {}, 1, nil
  while width < count do
    for start = 1, count, 2 * width do
      local left, middle, finish = start, math.min(start + width, count + 1), math.min(start + 2 * width, count + 1)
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
