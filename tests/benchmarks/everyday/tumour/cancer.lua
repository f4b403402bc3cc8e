-- Only stem cells divide for ever, and their mortal progeny crowd them in, after Enderling and others (2009).
return species {
  params = { division = 0.25, symmetry = 0.1, migration = 0.6, death = 0.02 },
  state = { kind = field("progenitor", { choices = { "stem", "progenitor" } }), divisions_left = 10 },

  step = function(me, p)
    local space = me:cells():vacant():random()
    -- A cell with no room lies dormant.
    if not space then return end

    if me.kind == "progenitor" and me:chance(p.death) then return me:die("apoptosis") end
    if me:chance(p.division) then
      if me.kind == "stem" then
        me:reproduce { at = space, kind = me:chance(p.symmetry) and "stem" or "progenitor" }
      elseif me.divisions_left == 0 then
        me:die("exhausted")
      else
        me.divisions_left = me.divisions_left - 1
        me:reproduce { at = space, kind = "progenitor", divisions_left = me.divisions_left }
      end
    elseif me:chance(p.migration) then
      me:move_to(space)
    end
  end,
}
