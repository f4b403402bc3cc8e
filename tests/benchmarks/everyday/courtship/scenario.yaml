name: Kalick and Hamilton's dating game
seed: 1
ticks: 300
world: { space: none }
rules: rules.lua
species:
  man: { script: person.lua, count: 1000, params: { seeks: woman } }
  woman: { script: person.lua, count: 1000, params: { seeks: man } }
metrics:
  outcome: { call: mismatch }
