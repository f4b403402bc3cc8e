-- `tests { ... }`. The file also serves as the rules of each test's world, so this gives it a
-- function for each test's set-up and check. declaration/cases.rs reads the rest.
local as_table = require("values").as_table
local errors = require("errors")
local guards = require("guards")
local ordered_pairs = require("tables").pairs
local text = require("text")
local world = require("world").global

---What a test's functions are given.
local helpers = {}

function helpers.the(kind)
  local all = world.agents(kind) --[[@as any]]
  if all:count() ~= 1 then errors.raise("expected one `" .. text.of(kind) .. "`, but there are " .. all:count()) end
  return all:random()
end

function helpers.equal(actual, expected)
  local found, wanted = as_table(actual), as_table(expected)
  if type(found) == "table" and type(wanted) == "table" then
    guards.fuel()
    for _, entries in ipairs({ found, wanted }) do
      for key in ordered_pairs(entries) do
        helpers.equal(found[key], wanted[key])
      end
    end
  elseif actual ~= expected then
    errors.raise("expected " .. text.of(expected) .. ", but got " .. text.of(actual))
  end
end

function helpers.near(actual, expected, tolerance)
  tolerance = errors.number("near", tolerance or 1e-9)
  if math.abs(errors.number("near", actual) - errors.number("near", expected)) > tolerance then
    errors.raise("expected " .. expected .. " within " .. tolerance .. ", but got " .. actual)
  end
end

guards.frozen[helpers] = true

---@param entries? table
---@return table
local function copy(entries)
  local copied = {}
  for name, value in pairs(entries or {}) do
    copied[name] = value
  end
  return copied
end

---@param declared any
---@return table
return function(declared)
  if type(declared) ~= "table" then errors.argument("tests", "a table of tests", declared) end
  if declared.rules ~= nil and not (type(declared.rules) == "table" and declared.rules._marker == "rules") then
    errors.argument("rules", 'what a rules script returns, as in rules = require("rules")', declared.rules)
  end

  local rules = copy(declared.rules and declared.rules.default)
  rules.functions = copy(rules.functions)
  for index, test in ipairs(declared) do
    for _, part in ipairs({ "setup", "check" }) do
      local run = type(test) == "table" and test[part]
      rules.functions[part .. " " .. index] = type(run) == "function" and function() return run(helpers) end or nil
    end
  end
  return { _marker = "tests", default = rules, declared = declared }
end
