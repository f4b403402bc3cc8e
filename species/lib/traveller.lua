-- An agent that travels along the links of a network, by the shortest route.
-- Use it as `extends = require("lib.traveller")`.
return species {
  state = {
    stop = ref { doc = "the node that it is at, or last left" },
    route_ahead = list({}, { doc = "the nodes that it has yet to reach" }),
    progress = field(0, { doc = "how far along the present link it is" }),
    route_network = "",
    route_cost = "",
  },

  methods = {
    ---Puts it on a node.
    ---@param me Agent
    ---@param node Agent
    start_at = function(me, node)
      me.stop, me.route_ahead, me.progress = node, {}, 0
      me:move_to(node)
    end,

    ---Plans its way from its stop, and says whether there is one. On a link, it goes to the far end first.
    ---@param me Agent
    ---@param network string
    ---@param goal Agent
    ---@param cost? string A field of the links. Left out: their length, or with no space, 1 each.
    ---@return boolean
    set_out = function(me, network, goal, cost)
      if not me.stop then error("call me:start_at(node) before me:set_out") end
      cost = cost or world.space ~= "none" and "length" or nil
      local next_stop = me.progress > 0 and me.route_ahead[1] or nil
      local start = next_stop or me.stop
      local route = start.alive and start:route(network, goal, cost)
      if not route then return false end
      if next_stop then table.insert(route, 1, next_stop) end
      me.route_ahead, me.route_network, me.route_cost = route, network, cost or ""
      return true
    end,

    ---Goes so far, in the units of the cost, and says whether it has no farther to go.
    ---If the link ahead has gone, it is back at its stop with no route.
    ---@param me Agent
    ---@param distance number
    ---@return boolean
    travel = function(me, distance)
      while #me.route_ahead > 0 do
        local next_stop = me.route_ahead[1]
        local link = me.stop.alive and me.stop:link_to(me.route_network, next_stop)
        if not link then
          me.route_ahead, me.progress = {}, 0
          break
        end
        local whole = me.route_cost == "" and 1 or link[me.route_cost]
        if me.progress + distance < whole then
          me.progress = me.progress + distance
          me:move_to(me.stop.pos + me.stop:offset(next_stop) * (me.progress / whole))
          return false
        end
        distance = distance - (whole - me.progress)
        me.stop, me.progress = table.remove(me.route_ahead, 1), 0
      end
      if me.stop and me.stop.alive then me:move_to(me.stop) end
      return true
    end,
  },
}
