-- What passes between a model and its player: keys, the log, records, the display and sounds.
local closures = require("closures")
local errors = require("errors")
local ffi = require("ffi")
local handles = require("handles")
local native = require("native")
local text = require("text")
local values = require("values")

local C, ctx, ok, type = native.C, native.ctx, native.ok, type

local LONGEST_LINE = 1000
local MOST_COLORS = 4096

local methods, world = {}, {}
local player = { methods = methods, world = world }

local key_bits, colors, color_count = {}, {}, 0

---@param caller string
---@param name any
---@return number
local function key(caller, name)
  if type(name) ~= "string" or #name > 20 then errors.argument(caller, 'the name of a key, such as "p"', name) end
  local bits = key_bits[name] or ok(C.key_named(ctx, name, #name))
  key_bits[name] = bits
  return bits
end

function world.key_held(name) return ok(C.key_held(ctx, key("key_held", name))) ~= 0 end

function world.key_pressed(name) return ok(C.key_pressed(ctx, key("key_pressed", name))) ~= 0 end

---@param name string
---@return number
local function held(name) return (ok(C.key_held(ctx, key("arrows", name)))) end

function world.arrows() return (native.vec_type(held("right") - held("left"), held("down") - held("up"), 0)) end

function world.await_key() ok(C.await_key(ctx)) end

---@param caller string
---@param words any
---@return string
local function line(caller, words)
  if type(words) ~= "string" or #words > LONGEST_LINE then errors.argument(caller, "a line of text", words) end
  return words
end

function world.log(words) ok(C.log(ctx, -1, -1, line("log", words), #words)) end

function world.record(name, row)
  if type(name) ~= "string" then errors.argument("record", 'the name of a table, such as "kills"', name) end
  local parts = values.as_table(row)
  if type(parts) ~= "table" or closures.is_function(parts) then
    errors.argument("record", "a value for each column, such as { prey = other.id, mass = 3 }", row)
  end
  values.push_record(parts)
  ok(C.add_record(ctx, name, #name))
end

function methods.log(me, words, other)
  local row, other_row = handles.asker(me, "log"), -1
  if other ~= nil then
    if not ffi.istype(native.agent_type, other) then errors.argument("log", "an agent", other) end
    other_row = handles.asker(other, "log")
  end
  ok(C.log(ctx, row, other_row, line("log", words), #words))
end

---A colour as the engine takes it.
---@param name string
---@return number
function player.color(name)
  local color = colors[name]
  if not color then
    if color_count == MOST_COLORS then
      colors, color_count = {}, 0
    end
    color, color_count = ok(C.color_named(ctx, name, #name)), color_count + 1
    colors[name] = color
  end
  return color
end

function world.show_text(label, value)
  line("show_text", label)
  if value ~= nil and (type(value) ~= "number" or value ~= value) then value = line("show_text", text.of(value)) end
  values.push(label)
  values.push(value)
  ok(C.show_text(ctx))
end

function world.show_banner(title, words)
  values.push(line("show_banner", title))
  values.push(words ~= nil and line("show_banner", words) or nil)
  ok(C.show_banner(ctx))
end

function world.show_gauge(label, value, most, color)
  errors.number("show_gauge", value)
  errors.not_negative("show_gauge", most, "a full value")
  color = color == nil and -1 or player.color(line("show_gauge", color))
  values.push(line("show_gauge", label))
  values.push(nil)
  ok(C.show_gauge(ctx, value, most, color))
end

function world.show_bars(label, numbers, most, color)
  errors.not_negative("show_bars", most, "a full value")
  color = color == nil and -1 or player.color(line("show_bars", color))
  if type(values.as_table(numbers)) ~= "table" then errors.argument("show_bars", "a list of numbers", numbers) end
  values.push(line("show_bars", label))
  values.push_container("show_bars", numbers, false)
  ok(C.show_bars(ctx, most, color))
end

function world.show_radar(place, range, facing)
  local x, y = handles.place("show_radar", place)
  facing = facing == nil and -math.pi / 2 or errors.number("show_radar", facing)
  ok(C.show_radar(ctx, x, y, errors.not_negative("show_radar", range, "a range"), facing))
end

function world.show_blip(place, color, size)
  local x, y = handles.place("show_blip", place)
  size = size == nil and 4 or errors.not_negative("show_blip", size, "a size")
  ok(C.show_blip(ctx, x, y, player.color(line("show_blip", color)), size))
end

function world.show_scores(score)
  ok(C.show_scores(ctx, score == nil and 0 or 1, score == nil and 0 or errors.number("show_scores", score)))
end

local sounds = {}

---@param caller string
---@param name any
---@return number
local function sound(caller, name)
  local number = sounds[line(caller, name)] or ok(C.sound_named(ctx, name, #name))
  sounds[name] = number
  return number
end

function world.sound(name, place)
  if place == nil then
    ok(C.sound(ctx, sound("sound", name), 0, 0, 0, 0))
  else
    ok(C.sound(ctx, sound("sound", name), 1, handles.place("sound", place)))
  end
end

function methods.sound(me, name)
  handles.asker(me, "sound")
  world.sound(name, me)
end

function world.loop_sound(name, volume, pitch)
  volume = volume == nil and 1 or errors.not_negative("loop_sound", volume, "a volume")
  pitch = pitch == nil and 1 or errors.not_negative("loop_sound", pitch, "a pitch")
  ok(C.loop_sound(ctx, sound("loop_sound", name), volume, pitch))
end

return player
