-- What agents and the world can do with networks.

local errors = require("errors")
local ffi = require("ffi")
local groups = require("groups")
local handles = require("handles")
local keys = require("keys")
local model = require("model")
local native = require("native")

local C, ctx, ok, group_type, agent_type = native.C, native.ctx, native.ok, native.group_type, native.agent_type
local actor, asker, cast, type = handles.actor, handles.asker, ffi.cast, type
local istype, link_at = ffi.istype, handles.link

local methods, world = {}, {}
local networks = { methods = methods, world = world }

local numbers = {}
local known = native.constants(numbers)
local DIRECTIONS = native.constants({ out = 0, ["in"] = 1, any = 2 })

function networks.bind()
  for number, network in ipairs(model.networks) do
    numbers[network.name] = number - 1
  end
  if #model.networks > 0 then require("link").bind() end
end

---@param caller string
---@param name any
---@return any # It never returns.
local function unknown(caller, name)
  model.require_world()
  if type(name) ~= "string" then errors.argument(caller, "the name of a network first", name) end
  local note = "networks are declared under `networks` in the scenario"
  return errors.unknown("there is no network", name, errors.names(numbers), note)
end

---@param caller string
---@param name any
---@return integer
local function network_of(caller, name) return type(name) == "string" and known[name] or unknown(caller, name) end

---@param caller string
---@param direction any
---@return integer
local function direction_of(caller, direction)
  if direction == nil then return 0 end
  return type(direction) == "string" and DIRECTIONS[direction]
    or errors.argument(caller, '"out", "in" or "any"', direction)
end

---The rows of two agents, or nil if either has gone.
---@param caller string
---@param me any
---@param other any
---@return integer?, integer?
local function rows_of(caller, me, other)
  local from = actor(me, caller)
  if not istype(agent_type, other) then errors.argument(caller, "an agent", other) end
  local to = actor(other, caller)
  if from and to then return from, to end
end

---The code of the link from one agent to another, or -1.
---@param caller string
---@param me any
---@param name any
---@param other any
---@return number
local function find(caller, me, name, other)
  asker(me, caller)
  local network = network_of(caller, name)
  local from, to = rows_of(caller, me, other)
  return from and ok(C.find_link(ctx, network, from, to)) or -1
end

function methods.link(me, name, other, given)
  actor(me, "link")
  local network = network_of("link", name)
  local from, to = rows_of("link", me, other)
  if given ~= nil and type(given) ~= "table" then errors.argument("link", "a table of the link's fields", given) end
  local link = from and link_at(ok(C.link(ctx, network, from, to)))
  if link and given then
    for _, field in ipairs(keys.in_order(given)) do
      link[field] = rawget(given, field)
    end
  end
  return link
end

function methods.unlink(me, name, other)
  local code = actor(me, "unlink") and find("unlink", me, name, other) or -1
  return code >= 0 and ok(C.remove_link(ctx, code)) ~= 0
end

function methods.link_to(me, name, other) return (link_at(find("link_to", me, name, other))) end

function methods.linked(me, name, direction)
  local row, network = asker(me, "linked"), network_of("linked", name)
  return (cast(group_type, ok(C.linked(ctx, row, network, direction_of("linked", direction)))))
end

function methods.links(me, name, direction)
  local row, network = asker(me, "links"), network_of("links", name)
  return (cast(group_type, ok(C.links_of(ctx, row, network, direction_of("links", direction)))))
end

function methods.degree(me, name, direction)
  return (ok(C.degree(ctx, asker(me, "degree"), network_of("degree", name), direction_of("degree", direction))))
end

function methods.clustering(me, name)
  return (ok(C.clustering(ctx, asker(me, "clustering"), network_of("clustering", name))))
end

function methods.reachable(me, name, steps, direction)
  local row, network = asker(me, "reachable"), network_of("reachable", name)
  steps = steps == nil and math.huge or errors.not_negative("reachable", steps, "a number of links")
  return (cast(group_type, ok(C.reachable(ctx, row, network, steps, direction_of("reachable", direction)))))
end

function methods.route(me, name, other, cost)
  asker(me, "route")
  local network, costs = network_of("route", name), -1
  local from, to = rows_of("route", me, other)
  if cost ~= nil then
    if type(cost) ~= "string" then errors.argument("route", "the name of a field of its links", cost) end
    costs = model.attributes[cost] or ok(C.no_link_field(ctx, network, cost, #cost))
  end
  local way = from and ok(C.route(ctx, network, from, to, costs)) or 0
  if way == 0 then return nil end
  local total = ctx.shared.x
  return groups.methods.list(cast(group_type, way)), total
end

function world.links(name) return (cast(group_type, ok(C.all_links(ctx, network_of("links", name))))) end

function world.measure(name, measure)
  local network = network_of("measure", name)
  if type(measure) ~= "string" then
    errors.argument("measure", 'the name of a measure, such as "clustering"', measure)
  end
  return ok(C.measure_network(ctx, network, measure, #measure)) ~= 0 and ctx.shared.x or nil
end

return networks
