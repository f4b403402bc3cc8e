-- A buyer favours the sellers who have served it well, and slowly forgets.
local function choose(items, weight)
  local weights, total = {}, 0
  for i, item in ipairs(items) do
    weights[i] = weight(item)
    total = total + weights[i]
  end
  local draw = math.random() * total
  for i, item in ipairs(items) do
    draw = draw - weights[i]
    if draw <= 0 then return item end
  end
  return items[#items]
end

return species {
  params = { keenness = 0.8, forgetting = 0.1 },
  state = { liking = map(), last = ref(), is_loyal = false },

  step = function(me, p)
    local sellers = world.agents("seller"):list()
    local seller = choose(sellers, function(seller) return math.exp(p.keenness * (me.liking[seller] or 0)) end)
    for known, liking in pairs(me.liking) do
      me.liking[known] = liking * (1 - p.forgetting)
    end
    if seller.stock > 0 then
      seller.stock = seller.stock - 1
      me.liking[seller] = (me.liking[seller] or 0) + seller.quality
    end
    me.is_loyal = seller == me.last
    me.last = seller
  end,
}
