-- A link: its ends, and its fields by name.

local errors = require("errors")
local ffi = require("ffi")
local fields = require("fields")
local handles = require("handles")
local model = require("model")
local native = require("native")
local values = require("values")

local C, ctx, ok, address, at = native.C, native.ctx, native.ok, native.address, handles.at
local agent_type, istype, link_type = native.agent_type, ffi.istype, native.link_type
local band, LAST_NETWORK = bit.band, require("engine").MOST_NETWORKS - 1

---@param link any
---@return number
local function code_of(link) return address(link) - 1 end

---@param name string
---@param link any
---@return number
local function receiver(name, link)
  if not istype(link_type, link) then errors.receiver(name, "link") end
  return (code_of(link))
end

local methods = {}

function methods.other(link, agent)
  ok(C.link_ends(ctx, receiver("other", link)))
  local row = istype(agent_type, agent) and agent._faunarium_row
  if row ~= ctx.shared.x and row ~= ctx.shared.y then
    errors.argument("other", "the agent at one end of this link", agent)
  end
  return (at(row == ctx.shared.x and ctx.shared.y or ctx.shared.x))
end

function methods.remove(link) return ok(C.remove_link(ctx, receiver("remove", link))) ~= 0 end

---@param link any
---@param key any
local function missing(link, key)
  local name = type(key) == "string" and key or errors.describe(key)
  ok(C.no_link_field(ctx, band(code_of(link), LAST_NETWORK), name, #name))
end

---@type table<string, Accessor>, table<string, Accessor>
local readers, writers = {}, {}

function readers.alive(link) return ok(C.link_ends(ctx, code_of(link))) ~= 0 end
function readers.length(link) return (ok(C.link_length(ctx, code_of(link)))) end
function readers.network(link) return model.networks[band(code_of(link), LAST_NETWORK) + 1].name end

for name, side in pairs({ from = "x", to = "y" }) do
  readers[name] = function(link)
    ok(C.link_ends(ctx, code_of(link)))
    return (at(ctx.shared[side]))
  end
end

for name in pairs(readers) do
  writers[name] = function() errors.raise("a link's `" .. name .. "` is read-only") end
end

for name, method in pairs(methods) do
  readers[name] = function() return method end
end

---Lays a field over whatever has its name in the other networks.
---@param name string
---@param network integer
---@param field integer
local function add_field(name, network, field)
  local read, write = readers[name] or missing, writers[name] or missing
  readers[name] = function(link, key)
    if band(code_of(link), LAST_NETWORK) ~= network then return (read(link, key)) end
    return (values.receive(C.link_value(ctx, code_of(link), field)))
  end
  writers[name] = function(link, key, value)
    if band(code_of(link), LAST_NETWORK) ~= network then return (write(link, key, value)) end
    if not values.push(value) then errors.assignment(name, "a number, true or false, or text", value) end
    ok(C.set_link_value(ctx, code_of(link), field))
  end
end

return {
  methods = methods,
  bind = function()
    for number, network in ipairs(model.networks) do
      for position, field in ipairs(network.fields) do
        add_field(field.name, number - 1, position - 1)
      end
    end
    ffi.metatype("struct link", {
      __index = fields.dispatcher(readers, missing),
      __newindex = fields.dispatcher(writers, missing),
      __concat = require("text").join,
    })
  end,
}
