-- Sows the first generation.
local PATTERNS = {
  empty = {},
  glider = { ".O.", "..O", "OOO" },
  ["r-pentomino"] = { ".OO", "OO.", ".O." },
  ["glider-gun"] = {
    "........................O...........",
    "......................O.O...........",
    "............OO......OO............OO",
    "...........O...O....OO............OO",
    "OO........O.....O...OO..............",
    "OO........O...O.OO....O.O...........",
    "..........O.....O.......O...........",
    "...........O...O....................",
    "............OO......................",
  },
}

---Draws a pattern in the middle of the board.
---@param rows string[]
local function draw(rows)
  for y, row in ipairs(rows) do
    local left, top = math.floor((world.size.x - #row) / 2), math.floor((world.size.y - #rows) / 2)
    for x = 1, #row do
      if row:sub(x, x) == "O" then world.spawn("live", { at = vec(left + x - 1, top + y - 1) }) end
    end
  end
end

return rules {
  setup = function()
    if world.params.pattern ~= "soup" then return draw(PATTERNS[world.params.pattern]) end
    for cell in world.cells():each() do
      if math.random() < world.params.density then world.spawn("live", { at = cell }) end
    end
  end,
}
