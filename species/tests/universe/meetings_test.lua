-- Every pair of organisms touches in real time, as founders, in both orders.
local field = require("lib.field")
local pairings = require("lib.pairings")

local GRID = [[
                    wolf sheep fox turtle antel cyber human grass sowth guar berry borch
  wolf            |  .     R    R    R     R2     C     R     R     R    R+    X     X
  sheep           |  C     .    R    <     RC     C     C     R     R    R+    X     X
  fox             |  C     C    .    <     C      C     C     R     R    R+    X     X
  turtle          |  C     >    >    .     >      C     C     R     R    R+    X     X
  antelope        |  C2    RC   R    <     .      C2    C2    R     R    R+    X     X
  cyber_sheep     |  R     R    R    R     R2     .     R     R     R    R+    X     R
  human           |  C     R    R    R     R2     C     .     R     R    R+    X     X
  grass           |  C     C    C    C     C      C     C     .     .    .     .     .
  sowthistle      |  C     C    C    C     C      C     C     .     .    .     .     .
  guarana         |  C+    C+   C+   C+    C+     C+    C+    .     .    .     .     .
  wolf_berries    |  X     X    X    X     X      X     X     .     .    .     .     .
  sosnowski_borch |  X     X    X    X     X      C     X     .     .    .     .     .
]]

---What each word of the grid means. With two outcomes, the number is the chance of the first.
local KEY = {
  ["."] = { "nothing happens" },
  ["R"] = { "the row wins" },
  ["C"] = { "the column wins" },
  ["X"] = { "both die" },
  ["R+"] = { "the row wins and gains 3" },
  ["C+"] = { "the column wins and gains 3" },
  ["<"] = { "the row ends 50 further off" },
  [">"] = { "the column ends 50 further off" },
  -- A coin picks the attacker, who wins the tie.
  ["RC"] = { "the row wins", "the column wins", 1 / 2 },
  -- The antelope leaps half the time, whoever attacks.
  ["R2"] = { "the column ends 50 further off", "the row wins", 1 / 2 },
  ["C2"] = { "the row ends 50 further off", "the column wins", 1 / 2 },
}

local STRENGTH = { wolf = 9, sheep = 4, fox = 3, turtle = 2, antelope = 4, cyber_sheep = 11, human = 5 }

---@param side string
---@param winner Agent
---@return string
local function victory(side, winner)
  local gain = winner.strength - STRENGTH[winner.species]
  return "the " .. side .. " wins" .. (gain == 0 and "" or " and gains " .. gain)
end

---@return string
local function outcome()
  local row, column = field.who(1), field.who(2)
  if world.count() > 2 then return "a birth" end
  if not row.alive then return column.alive and victory("column", column) or "both die" end
  if not column.alive then return victory("row", row) end
  local places = math.round(row.x) .. " and " .. math.round(column.x)
  local moves = {
    ["400 and 440"] = "nothing happens",
    ["350 and 440"] = "the row ends 50 further off",
    ["400 and 490"] = "the column ends 50 further off",
  }
  return moves[places] or ("they end at " .. places)
end

local cases = {}
for _, pair in ipairs(pairings(GRID)) do
  local first, second, chance = unpack(KEY[pair.word])
  table.insert(cases, {
    name = pair.row .. " meets " .. pair.column .. ": " .. first .. (second and ", or " .. second or ""),
    cast = { { pair.row, 400 }, { pair.column, 440 } },
    still = true,
    chance = chance,
    runs = chance and 400 or 8,
    check = function(t)
      if outcome() == second then return false end
      t.equal(outcome(), first)
      return true
    end,
  })
end
return field.tests(cases)
