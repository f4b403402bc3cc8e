-- Lua's pattern matching, written in Lua so that it burns fuel: in C, one pattern can run for hours.
local errors = require("errors")
local guards = require("guards")

local byte, sub, fuel = string.byte, string.sub, guards.fuel

local PERCENT, DOT, OPEN_SET, CLOSE_SET, CARET, DOLLAR, DASH = byte("%.[]^$-", 1, -1)
local OPEN, CLOSE, STAR, PLUS, MAYBE, LETTER_B, LETTER_F, ZERO = byte("()*+?bf0", 1, -1)
local UNFINISHED, POSITION = -1, -2
local DEEPEST, MOST_CAPTURES = 200, 32

---For each class letter, the bytes in it. Lua's own matcher fills these in.
---@type table<integer, table<integer, boolean>>
local classes = setmetatable({}, {
  __index = function(known, letter)
    local class, pattern = {}, "%" .. string.char(letter)
    local is_class = string.find("acdglpsuwxzACDGLPSUWXZ", string.char(letter), 1, true)
    for code = 0, 255 do
      class[code] = is_class and string.find(string.char(code), pattern) ~= nil or (not is_class and code == letter)
    end
    known[letter] = class
    return class
  end,
})

---@class Match
---@field text string
---@field pattern string
---@field starts integer[] Where each capture starts,
---@field lengths integer[] and how long it is, or UNFINISHED or POSITION.
---@field captures integer

---@param why string
---@return any # It never returns.
local function malformed(why) return errors.raise("this pattern is malformed: " .. why) end

---The position after the one-letter item that starts at `at`.
---@param pattern string
---@param at integer
---@return integer
local function item_end(pattern, at)
  local first = byte(pattern, at)
  if first == PERCENT then
    return at < #pattern and at + 2 or malformed("it ends with %")
  elseif first ~= OPEN_SET then
    return at + 1
  end
  at = byte(pattern, at + 1) == CARET and at + 2 or at + 1
  repeat
    fuel()
    at = at > #pattern and malformed("a ] is missing") or at + (byte(pattern, at) == PERCENT and 2 or 1)
  until byte(pattern, at) == CLOSE_SET
  return at + 1
end

---Whether the item from `at` up to `after` takes a byte.
---@param pattern string
---@param at integer
---@param after integer
---@param code? integer
---@return boolean
local function accepts(pattern, at, after, code)
  fuel()
  local first = byte(pattern, at)
  if code == nil then
    return false
  elseif first == PERCENT then
    return classes[byte(pattern, at + 1)][code]
  elseif first ~= OPEN_SET then
    return first == DOT or first == code
  end
  local wanted = byte(pattern, at + 1) ~= CARET
  at = at + (wanted and 1 or 2)
  while at < after - 1 do
    fuel()
    local low, second, high = byte(pattern, at, at + 2)
    local found, width = low == code, 1
    if low == PERCENT then
      found, width = classes[second][code], 2
    elseif second == DASH and at + 3 < after then
      found, width = low <= code and code <= high, 3
    end
    if found then return wanted end
    at = at + width
  end
  return not wanted
end

---@param text string
---@param from integer
---@param open? integer
---@param close? integer
---@return integer?
local function balanced(text, from, open, close)
  if close == nil then malformed("%b needs two letters") end
  local depth = 1
  for index = from + 1, byte(text, from) == open and #text or 0 do
    fuel()
    local code = byte(text, index)
    depth = depth + (code == close and -1 or code == open and 1 or 0)
    if depth == 0 then return index + 1 end
  end
end

---Matches `%b`, `%f` or `%1`, and gives the positions after it in the text and the pattern.
---@param match Match
---@param from integer
---@param at integer
---@return integer? from, integer at
local function special(match, from, at)
  local text, pattern = match.text, match.pattern
  local letter = byte(pattern, at + 1)
  if letter == LETTER_B then
    return balanced(text, from, byte(pattern, at + 2, at + 3)), at + 4
  elseif letter == LETTER_F then
    local after = byte(pattern, at + 2) == OPEN_SET and item_end(pattern, at + 2) or malformed("%f needs a [set]")
    local was_in = accepts(pattern, at + 2, after, from > 1 and byte(text, from - 1) or 0)
    return not was_in and accepts(pattern, at + 2, after, byte(text, from) or 0) and from or nil, after
  end
  local index = letter - ZERO
  local length = index <= match.captures and match.lengths[index] or UNFINISHED
  if length == UNFINISHED then malformed("it has no capture %" .. index) end
  guards.burn(math.max(length, 0) / 8)
  local again = length >= 0
    and sub(text, from, from + length - 1) == sub(text, match.starts[index], match.starts[index] + length - 1)
  return again and from + length or nil, at + 2
end

local rest

---Matches a bracket that opens or closes a capture, and all that follows.
---@param match Match
---@param from integer
---@param at integer
---@param depth integer
---@return integer?
local function capture(match, from, at, depth)
  local index, lengths = match.captures, match.lengths
  if byte(match.pattern, at) == OPEN then
    local is_position = byte(match.pattern, at + 1) == CLOSE
    match.captures = index < MOST_CAPTURES and index + 1 or malformed("it has too many captures")
    match.starts[index + 1], lengths[index + 1] = from, is_position and POSITION or UNFINISHED
    local finish = rest(match, from, at + (is_position and 2 or 1), depth)
    match.captures = finish and match.captures or index
    return finish
  end
  while lengths[index] ~= UNFINISHED do
    index = index > 0 and index - 1 or malformed("a ( is missing")
  end
  lengths[index] = from - match.starts[index]
  local finish = rest(match, from, at + 1, depth)
  lengths[index] = finish and lengths[index] or UNFINISHED
  return finish
end

---Matches the pattern from `at` on against the text from `from` on, and gives where that ends.
---@param match Match
---@param from integer?
---@param at integer
---@param depth integer
---@return integer?
function rest(match, from, at, depth)
  local text, pattern = match.text, match.pattern
  if depth > DEEPEST then errors.raise("this pattern is too complex") end
  while from and at <= #pattern do
    local first, second = byte(pattern, at, at + 1)
    if first == OPEN or first == CLOSE then
      return capture(match, from, at, depth + 1)
    elseif first == DOLLAR and second == nil then
      return from > #text and from or nil
    elseif
      first == PERCENT
      and second
      and (second == LETTER_B or second == LETTER_F or (second >= ZERO and second <= ZERO + 9))
    then
      from, at = special(match, from, at)
    else
      local after = item_end(pattern, at)
      local repeats = byte(pattern, after)
      if repeats == DASH then
        local finish = rest(match, from, after + 1, depth + 1)
        while not finish and accepts(pattern, at, after, byte(text, from)) do
          from = from + 1
          finish = rest(match, from, after + 1, depth + 1)
        end
        return finish
      elseif repeats == STAR or repeats == PLUS or repeats == MAYBE then
        local count = 0
        while (repeats ~= MAYBE or count == 0) and accepts(pattern, at, after, byte(text, from + count)) do
          count = count + 1
        end
        for taken = count, repeats == PLUS and 1 or 0, -1 do
          fuel()
          local finish = rest(match, from + taken, after + 1, depth + 1)
          if finish then return finish end
        end
        return nil
      end
      from, at = accepts(pattern, at, after, byte(text, from)) and from + 1 or nil, after
    end
  end
  return from
end

local patterns = {}

---The first match that starts at `from` or later.
---@param text string
---@param pattern string
---@param from integer
---@param may_anchor boolean Whether a leading ^ ties the match to `from`.
---@return integer? start, integer after, any[] captures
function patterns.search(text, pattern, from, may_anchor)
  local anchored = may_anchor and byte(pattern) == CARET
  local match = { text = text, pattern = pattern, starts = {}, lengths = {}, captures = 0 }
  guards.burn(20)
  for start = from, anchored and math.min(from, #text + 1) or #text + 1 do
    fuel()
    local after = rest(match, start, anchored and 2 or 1, 0)
    if after then
      local captures = {}
      for index = 1, match.captures do
        local first, length = match.starts[index], match.lengths[index]
        guards.make_text(length == UNFINISHED and malformed("a ) is missing") or math.max(length, 0))
        captures[index] = length == POSITION and first or sub(text, first, first + length - 1)
      end
      return start, after, captures
    end
  end
  return nil, 0, {}
end

return patterns
