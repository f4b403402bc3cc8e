-- From an agent to its row and back, and from agents, cells and vecs to places.
local errors = require("errors")
local ffi = require("ffi")
local model = require("model")
local native = require("native")

local board = model.board
local C, ctx, ok, address = native.C, native.ctx, native.ok, native.address
local agent_type, cell_type, vec_type = native.agent_type, native.cell_type, native.vec_type
local cast, istype, rawequal, READ_WRITE = ffi.cast, ffi.istype, rawequal, native.READ_WRITE

local coordinates, tobit, glance_type = model.coordinates, bit.tobit, native.glance_type
local link_type, FIRST_LINK = native.link_type, require("engine").FIRST_LINK
local row_pointer_type = ffi.typeof("int32_t *")
local NO_ROW = 2 ^ 31 - 1

local handles = {}

---A handle for each row, so that an agent works as the key of a table. It passes
---to the row's next owner, which is safe because a script can keep nothing from one callback to the next.
---@type table<number, any>
local agents = {}
local filled = 0

---The handle of the agent whose turn it is. It is always the same, so a trace need not look it up.
local own = cast("struct agent *", cast("char *", ctx) + ffi.offsetof("struct shared", "own_row"))[0]
handles.own = own

---Handles of agents that have gone, by id, and their ids, for as long as a script holds them.
local dead_handles, dead_ids = setmetatable({}, { __mode = "v" }), setmetatable({}, { __mode = "k" })

---Makes every row's handle, and some for rows to come. Were they made one by one, a script's first loops
---would be compiled for agents that have none yet. A world whose agents never meet does without.
---@param index number
---@return any
local function create(index)
  local wanted = math.floor(1.125 * math.max(index, ctx.shared.row_count)) + 256
  for row = filled, wanted - 1 do
    agents[row] = agent_type(row)
    C.note_handle(ctx, agents[row])
  end
  filled = wanted
  return agents[index]
end

---@param index number A row.
---@return any
local function at(index)
  if index == ctx.shared.own_row then return own end
  local agent = agents[index] or create(index)
  -- It holds that already. But a trace then reads the agent's fields without waiting for the handle to be fetched.
  cast(row_pointer_type, agent)[0] = index
  return agent
end
handles.at = at

---The same for an agent that a script may only test for, whose handle is then never fetched.
---@param index number A row, or -1.
---@return any
function handles.if_any(index)
  if index < 0 then return nil end
  return index == ctx.shared.own_row and own or agents[index] or create(index)
end

---Stands in for an agent's handle while one field is read or set. A trace makes none, and so fetches nothing.
---@param index number A row.
---@return any
function handles.glance(index)
  if index == ctx.shared.own_row then return own end
  return (glance_type(index))
end

---The agent that a stored reference means.
---@param index number
---@param id number
---@return any
function handles.referred(index, id)
  if id == 0 then
    return nil
  elseif index < ctx.shared.row_count and ctx.shared.rows[index].id == id then
    return (at(index))
  end
  local handle = dead_handles[id] or agent_type(NO_ROW)
  dead_handles[id], dead_ids[handle] = handle, id
  return handle
end

---An agent's row, or nil if it died in an earlier tick. Valid until the next engine call.
---@param agent any
---@return any
local function find(agent)
  -- To be compared, a glance would have to be made.
  if not istype(glance_type, agent) and rawequal(agent, own) then return ctx.shared.own end
  local index = agent._faunarium_row
  if index < ctx.shared.row_count then return ctx.shared.rows + index end
end
handles.find = find

---@param agent any
---@return number
function handles.id(agent)
  local row = find(agent)
  return row and row.id or dead_ids[agent]
end

---@param agent any
---@param name any
---@return any # It never returns.
local function gone(agent, name)
  local what = type(name) == "string" and "`" .. name .. "`" or "this"
  return errors.raise(what .. " cannot be used: agent #" .. dead_ids[agent] .. " died in an earlier tick", {
    note = "test `.alive` before using an agent that was kept in a field",
  })
end

---@type fun(agent: any, name: any)?
local watcher

---Has a function told of every field that is read, until this is called with nil.
---@param on_read? fun(agent: any, name: any)
function handles.watch(on_read) watcher = on_read end

---@param agent any
---@param name any What is wanted of it, for the error.
---@return any
local function readable(agent, name)
  if watcher then watcher(agent, name) end
  return find(agent) or gone(agent, name)
end
handles.readable = readable

---@param action string
---@return any # It never returns.
function handles.refuse(action) return (ok(C.refuse(ctx, action, #action))) end

---@param agent any
---@param name any
---@return any
function handles.writable(agent, name)
  if ctx.shared.mode ~= READ_WRITE and agent._faunarium_row ~= ctx.shared.buffered_row then
    handles.refuse(ctx.shared.buffered_row < 0 and "change an agent" or "change another agent")
  end
  return find(agent) or gone(agent, name)
end

---The row number of the agent that a method acts on, or nil if it has gone.
---@param agent any
---@param method string
---@return integer?
local function actor(agent, method)
  if rawequal(agent, own) then return ctx.shared.own_row end
  if not istype(agent_type, agent) then errors.receiver(method, "me") end
  return agent._faunarium_row < ctx.shared.row_count and agent._faunarium_row or nil
end
handles.actor = actor

---The row number of the agent that a method asks a question of.
---@param agent any
---@param method string
---@return integer
function handles.asker(agent, method) return actor(agent, method) or gone(agent, method) end

---A pointer that is made from a number has another type within a trace, which a loop cannot carry.
---LuaJIT compares pointers of any types by address. So each sort has a range of its own, above that of groups
---(group_handles.rs), and `native.address` reads only the low half.
local CELL_BASE, LINK_BASE = cast("char *", 2 ^ 32 + 1), cast("char *", 2 ^ 33 + 1)

---@param index number A cell's number, or -1.
---@return any
local function cell(index) return index >= 0 and cast(cell_type, CELL_BASE + index) or nil end
handles.cell = cell

---@param code number A link's, or -1.
---@return any
local function link(code) return code >= 0 and cast(link_type, LINK_BASE + code) or nil end
handles.link = link

---A member as a loop lists it.
---@param sort integer 0 for agents, 1 for cells and 2 for links.
---@param index integer
---@return any
function handles.listed(sort, index)
  if sort == 0 then return (at(index)) end
  return sort == 1 and cell(index) or link(index)
end

---The agent, cell or link that an engine call named, as calls/groups.rs writes them.
---@param code number
---@return any
function handles.member(code)
  if code >= 0 then return (at(tobit(code))) end
  if code > FIRST_LINK then return (cell(-2 - code)) end
  return (link(FIRST_LINK - code))
end

---The coordinates of a vec, an agent or a cell.
---@param caller string
---@param place any
---@return number x, number y, number z
function handles.place(caller, place)
  if istype(vec_type, place) then
    return place.x, place.y, place.z
  elseif istype(agent_type, place) then
    local row = readable(place, caller)
    return row.x, row.y, row.z
  elseif not istype(cell_type, place) then
    errors.argument(caller, "a place: a vec, an agent or a cell", place)
  end
  if board.columns then
    local x, y = coordinates(tobit(address(place) - 1))
    return x, y, 0
  end
  ok(C.cell_place(ctx, address(place) - 1))
  return ctx.shared.x, ctx.shared.y, ctx.shared.z
end

return handles
