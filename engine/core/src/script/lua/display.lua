-- Running what only a viewer asks for: the functions of a look, and `display`.
local errors = require("errors")
local handles = require("handles")
local model = require("model")
local native = require("native")
local player = require("player")

local C, ctx, ok, type = native.C, native.ctx, native.ok, type

local MISSING = -1

local display = {}

---@param look table
---@param part string
---@param wanted string
---@param value any
---@return any # It never returns.
local function wrong(look, part, wanted, value)
  local message = "the look's `" .. part .. "` must return " .. wanted .. ", not " .. errors.describe(value)
  return errors.raise(message, { blame = look[part] })
end

---@param look table
---@param value any
---@return number color, number shade
local function color_of(look, value)
  if type(value) == "string" then
    return player.color(value), MISSING
  elseif type(value) == "number" and value == value then
    return MISSING, math.max(value, 0)
  end
  return value and wrong(look, "color", "a colour, or a number from 0 to 1", value) or MISSING, MISSING
end

---@param look table
---@param value any
---@return number
local function size_of(look, value)
  if type(value) == "number" and value < math.huge then return (math.max(value, 0)) end
  return value and wrong(look, "size", "a number", value) or MISSING
end

---@param look table
---@param part "shape"|"image"
---@param numbers table<string, integer>
---@param value any
---@return number
local function figure_of(look, part, numbers, value)
  if not value then return MISSING end
  return numbers[value] or wrong(look, part, "one of " .. table.concat(errors.names(numbers), ", "), value)
end

---Gives the engine the appearance of each agent in the queue.
---@param species integer
function display.looks(species)
  local holder, p = model.species[species], model.params[species]
  local look, varying = holder.declared.look, holder.varying
  local row = ok(C.next_turn(ctx))
  while row >= 0 do
    local me = handles.own
    local color, shade = color_of(look, varying.color and look.color(me, p))
    local figure = figure_of(look, "image", holder.images, varying.image and look.image(me, p))
    if figure == MISSING then figure = figure_of(look, "shape", model.shapes, varying.shape and look.shape(me, p)) end
    ok(C.add_appearance(ctx, color, shade, size_of(look, varying.size and look.size(me, p)), figure))
    row = ok(C.next_turn(ctx))
  end
end

---Runs the `display` of each agent in the queue, after that of the rules.
function display.run()
  local own = rawget(model.world.declared, "display")
  if own then own() end
  local row = ok(C.next_turn(ctx))
  while row >= 0 do
    model.species[ctx.shared.species].declared.display(handles.own, model.params[ctx.shared.species])
    row = ok(C.next_turn(ctx))
  end
end

return display
