-- Singles date at random and want good looks, but grow less choosy with each date. Couples sometimes part.
return species {
  params = { seeks = "woman", choosiness = 3, patience = 50, parting = 0.01 },
  state = { looks = 1, dates = 0, is_single = true, partner = ref() },

  methods = {
    accepts = function(me, other)
      local p = me:params()
      local fussiness = p.choosiness * math.max(0, 1 - me.dates / p.patience)
      return me:chance((other.looks / 10) ^ fussiness)
    end,
    settle = function(me, partner)
      me.partner = partner
      me.is_single = partner == nil
      me.dates = 0
    end,
  },

  init = function(me) me.looks = math.random(10) end,

  step = function(me, p)
    if me.partner then
      if me:chance(p.parting) then
        me.partner:settle(nil)
        me:settle(nil)
      end
      return
    end
    local date = world.agents(p.seeks):where("is_single", "==", true):random()
    if me:accepts(date) and date:accepts(me) then
      me:settle(date)
      date:settle(me)
    else
      me.dates = me.dates + 1
      date.dates = date.dates + 1
    end
  end,
}
