-- The scenario's own rules. Every part is optional.
return rules {
  -- The fields of `world.state`.
  state = {},
  -- Runs once, after the agents are placed.
  setup = function() end,
  after_tick = function() end,
  -- For the scenario's metrics, events and layers to name.
  functions = {},
}
