-- Every organism takes its turn with every other in its way on a board. The row moves, and so attacks.
local board = require("lib.board")
local pairings = require("lib.pairings")

local GRID = [[
                    wolf sheep fox turtle antel cyber human grass sowth guar berry borch
  wolf            |  B     W    W    W     Wd     L     W     W     W    G     X     X
  sheep           |  L     B    W    .     Wd     L     L     W     W    G     X     X
  fox             |  .     .    B    .     .      .     .     W     W    G     .     .
  turtle          |  Lt    Lt   Lt   Bt    Ldt    Lt    Lt    Wt    Wt   Gt    Xt    Xt
  antelope        |  Ls    Ws   Ws   .s    B      Ls    Ls    Ws    Ws   Gs    Xs    Xs
  cyber_sheep     |  W     W    W    W     Wd     B     W     W     W    G     X     W
  human           |  L     W    W    W     Wd     L     .     W     W    G     X     X
  grass           |  .     .    .    .     .      .     .     .     .    .     .     .
  sowthistle      |  .     .    .    .     .      .     .     .     .    .     .     .
  guarana         |  .     .    .    .     .      .     .     .     .    .     .     .
  wolf_berries    |  .     .    .    .     .      .     .     .     .    .     .     .
  sosnowski_borch |  K     K    K    K     K      .     K     .     .    .     .     .
]]

---A word's first sign. `cells` are the mover's, the other's and a free one, which hold the mover M or the other O.
local OUTCOMES = {
  ["."] = { name = "both stay", cells = "MO." },
  W = { name = "it wins the cell", cells = ".M." },
  G = { name = "it wins the cell and gains 3", cells = ".M.", gain = 3 },
  L = { name = "it dies", cells = ".O." },
  X = { name = "both die", cells = "..." },
  B = { name = "they have a child", cells = "MOM" },
  K = { name = "it kills from where it stands", cells = "M.." },
}

---The signs after it: what may happen instead, and how often.
local ESCAPES = {
  t = { cells = "MO.", chance = 0.75 }, -- The turtle stays put.
  d = { cells = ".MO", chance = 0.5 }, -- The antelope dodges an attack.
  s = { cells = ".OM", chance = 0.5 }, -- The antelope swerves from its own attack.
}

local STRENGTH = { wolf = 9, sheep = 4, fox = 3, turtle = 2, antelope = 4, cyber_sheep = 11, human = 5 }
local SYMBOLS = { [""] = "." }
for symbol, kind in pairs(board.KINDS) do
  SYMBOLS[kind] = symbol
end

---@param columns integer[]
---@return string
local function drawing(columns)
  local cells = ""
  for _, x in ipairs(columns) do
    local occupant = world.cell(vec(x, 0)):occupant()
    cells = cells .. SYMBOLS[occupant and occupant.species or ""]
  end
  return cells
end

---@param pair { row: string, column: string, word: string }
---@return table
local function meeting(pair)
  local roles = { M = SYMBOLS[pair.row], O = SYMBOLS[pair.column] }
  local outcome, escapes, chance = OUTCOMES[pair.word:sub(1, 1)], {}, 1
  for sign in pair.word:sub(2):gmatch(".") do
    escapes[ESCAPES[sign].cells:gsub("%u", roles)] = true
    chance = chance * (1 - ESCAPES[sign].chance)
  end
  local leaps = pair.row == "antelope"
  return {
    name = pair.row .. " moves on " .. pair.column .. ": " .. outcome.name,
    given = roles.M .. (leaps and " . *" or " * ."),
    idle = roles.O,
    press = pair.row == "human" and "right" or nil,
    chance = chance < 1 and chance or nil,
    runs = chance < 1 and 300 or 5,
    check = function(t)
      local found = drawing(leaps and { 0, 2, 1 } or { 0, 1, 2 })
      if escapes[found] then return false end
      t.equal(found, (outcome.cells:gsub("%u", roles)))
      if outcome.cells == ".M." then t.equal(t.the(pair.row).strength, STRENGTH[pair.row] + (outcome.gain or 0)) end
      return true
    end,
  }
end

local cases = {}
for _, pair in ipairs(pairings(GRID)) do
  local test = meeting(pair)
  -- A single row is the same on both boards, so the pairs take them by turns.
  test.space = #cases % 2 == math.floor(#cases / 12) % 2 and "grid" or "hex"
  table.insert(cases, test)
end
return board.tests(cases)
