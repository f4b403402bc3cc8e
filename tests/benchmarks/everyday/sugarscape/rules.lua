local PEAKS = { vec(30, 70), vec(70, 30) }

return rules {
  -- Two terraced hills of sugar.
  setup = function()
    for cell in world.cells():each() do
      local distance = math.min((cell.pos - PEAKS[1]):length(), (cell.pos - PEAKS[2]):length())
      cell.fertility = math.max(0, 4 - math.floor(distance / 11))
      cell.sugar = cell.fertility
    end
  end,

  functions = {
    grow_back = function(cell) return math.min(cell.sugar + 1, cell.fertility) end,
  },
}
