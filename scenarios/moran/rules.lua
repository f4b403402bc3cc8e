-- One birth and one death a tick, so the population keeps its size.
return rules {
  before_tick = function()
    local mutants = world.params.fitness * world.count("mutant")
    local kind = math.random() * (mutants + world.count("resident")) < mutants and "mutant" or "resident"
    -- The victim is drawn before the birth: it may be the parent, but never the child.
    local parent, victim = world.agents(kind):random(), world.agents():random()
    if not parent then return end
    parent:reproduce()
    victim:die("replaced")
  end,
}
