-- Sets up tests of Universe on a board.
local board = {}

---Animals are capitals.
board.KINDS = {
  W = "wolf",
  S = "sheep",
  F = "fox",
  T = "turtle",
  A = "antelope",
  C = "cyber_sheep",
  H = "human",
  g = "grass",
  s = "sowthistle",
  u = "guarana",
  w = "wolf_berries",
  b = "sosnowski_borch",
}

---@param symbol string
---@param test table
---@return table
local function declare(symbol, test)
  local params = symbol == "H" and { duration = 5 } or symbol:find("%l") and { board_chance = test.seeding or 0 }
  return { script = "universe/" .. board.KINDS[symbol], params = params or nil }
end

---Like `tests`, with more keys for a test:
--- - `idle` is the symbol of an organism that misses the first turn. `given` draws it as `*`.
--- - `seeding` is the plants' chance to seed. Left out: 0.
--- - `space` is "grid" or "hex". Left out, the test is made on both.
---@param cases table[]
---@return table
function board.tests(cases)
  local suite = { order = { "-initiative", "-age" } }
  for _, case in ipairs(cases) do
    for _, space in ipairs(case.space and { case.space } or { "grid", "hex" }) do
      local test = { world = { space = space, capacity = 1 }, legend = {}, species = {} }
      for symbol in (case.given .. (case.idle or "") .. "b"):gmatch("%a") do
        test.legend[symbol] = board.KINDS[symbol]
        test.species[board.KINDS[symbol]] = declare(symbol, case)
      end
      if case.idle then
        test.legend["*"] = { species = "stand_in", state = { kind = board.KINDS[case.idle] } }
        test.species.stand_in = { script = "lib/stand_in" }
      end
      for key, value in pairs(case) do
        test[key] = value
      end
      test.name, test.idle, test.seeding, test.space = case.name .. " (" .. space .. ")", nil, nil, nil
      table.insert(suite, test)
    end
  end
  return tests(suite)
end

return board
