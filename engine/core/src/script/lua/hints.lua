-- What to write in place of a name that is not there, where the nearest spelling would mean something else.
local model = require("model")

local hints = {}

---@param advice table<string, string> By names, with spaces between them.
---@return table<string, string>
local function by_name(advice)
  local notes = {}
  for names, note in pairs(advice) do
    for name in string.gmatch(names, "%S+") do
      notes[name] = note
    end
  end
  return notes
end

hints.math = by_name({
  ["sign sgn signum"] = "write x > 0 and 1 or x < 0 and -1 or 0",
  ["log2"] = "write math.log(x, 2)",
  ["ln"] = "math.log(x) is the natural logarithm",
  ["log1p"] = "write math.log(1 + x)",
  ["exp2"] = "write 2 ^ x",
  ["expm1"] = "write math.exp(x) - 1",
  ["sqr square"] = "write x ^ 2",
  ["cbrt"] = "write x ^ (1 / 3)",
  ["e"] = "write math.exp(1)",
  ["tau"] = "write 2 * math.pi",
  ["inf"] = "write math.huge",
  ["nan isnan"] = "only NaN differs from itself: test x ~= x",
  ["mod"] = "write x % y",
  ["trunc int tointeger"] = "math.modf(x) gives the whole part first",
  ["sum mean avg"] = "a group has sum(field) and mean(field); for a table, use a loop",
  ["rand randint uniform"] = "math.random() draws a fraction, and math.random(low, high) a whole number",
  ["randn normal gauss"] = "write world.random_normal(mean, sd)",
  ["asinh acosh atanh cot sec csc"] = "work it out from the functions that it has",
})

hints.table = by_name({
  ["append push add"] = "write table.insert(items, item)",
  ["pop"] = "write table.remove(items)",
  ["count len length size"] = "write #items",
  ["contains find index copy clone clear reverse keys"] = "write a loop over its entries",
  ["shuffle sample pick choice"] = "write world.shuffled(list), world.sample(list, n) or world.pick(list)",
})

hints.string = by_name({
  ["split"] = 'write for part in text:gmatch("[^,]+") do',
  ["replace"] = "write text:gsub(old, new)",
  ["length size"] = "write #text",
  ["gfind"] = "write text:gmatch(pattern)",
})

hints.group = by_name({
  ["size len length"] = "write group:count()",
  ["first last"] = "use group:random(), group:nearest(), group:min_by(field) or group:top(n, field)",
  ["filter with"] = "write group:where(...)",
  ["sort sort_by"] = "write group:sorted(field)",
  ["group_by groupby partition"] = "write group:split(field)",
  ["sd std var"] = "write group:variance(field)",
  ["map"] = "write for other in group:each() do",
  ["median"] = "write group:quantile(field, 0.5)",
  ["avg average"] = "write group:mean(field)",
  ["pick choice n_of"] = "write group:random(), or group:sample(n) for several",
  ["empty is_empty"] = "write group:count() == 0, or for cells with nobody on them, group:vacant()",
})

hints.vec = by_name({
  ["len norm magnitude"] = "write v:length()",
  ["normalize normalise normalized"] = "write v:unit()",
  ["dist distance"] = "write me:distance(place), which goes round the edges",
  ["add sub mul div"] = "vecs have + - * and /",
})

hints.agent = by_name({
  ["dead is_dead"] = "write not me.alive",
  ["hatch clone spawn"] = "write me:reproduce()",
  ["heading"] = "write me.vel:angle() to read it, and me:face(angle) to set it",
  ["left right rotate"] = "write me:turn(radians), which is to the right if positive",
  ["neighbors neighbours"] = "write me:nearby(kind, radius)",
  ["position place"] = "write me.pos",
  ["start_at set_out travel"] = 'give the species extends = require("lib.traveller")',
  ["think"] = "give the species a brain: see lib.brain",
  ["velocity"] = "write me.vel",
})

hints.world = by_name({
  ["width height"] = "write world.size.x and world.size.y",
  ["random"] = "write math.random()",
  ["step steps"] = "write world.tick",
})

local OTHER_LANGUAGES = by_name({
  ["True TRUE"] = "write true",
  ["False FALSE"] = "write false",
  ["None null NULL Nil undefined"] = "write nil",
  ["len"] = "write #items",
  ["str"] = "write tostring(value)",
  ["int"] = "write math.floor(x)",
  ["range"] = "write for i = first, last do",
  ["self this me"] = "the agent is a callback's first parameter, as in step = function(me, p)",
  ["p"] = "the parameters are a callback's last parameter, as in step = function(me, p)",
})

---@param names string[]
---@param name string
---@return boolean
local function holds(names, name)
  for _, known in ipairs(names) do
    if known == name then return true end
  end
  return false
end

---What a bare name would have meant with its owner, if the model declares it.
---@param name string
---@return string?
function hints.declared(name)
  if not model.world then return nil end
  for number = 0, #model.species_names do
    local species = model.species[number]
    if species and species.has[name] then
      local is_method = (rawget(species.declared, "methods") or {})[name]
      return is_method and "me:" .. name .. "(...)" or "me." .. name
    elseif species and holds(species.params, name) then
      return "p." .. name
    end
  end
  return model.world.has[name] and "world.state." .. name
    or holds(model.world.params, name) and "world.params." .. name
    or holds(model.layer_names, name) and 'me:sense("' .. name .. '")'
    or nil
end

---What to write for a name that is no variable.
---@param name string
---@param owners { prefix: string, names: string[] }[] Where else a name may belong.
---@return string?
function hints.variable(name, owners)
  local meant = hints.declared(name)
  for _, owner in ipairs(owners) do
    meant = meant or holds(owner.names, name) and owner.prefix .. name or nil
  end
  return meant and "write `" .. meant .. "`" or OTHER_LANGUAGES[name]
end

return hints
