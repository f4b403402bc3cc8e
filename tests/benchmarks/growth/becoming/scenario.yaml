ticks: 20
world: { space: none }
species:
  a: { count: 100 }
  b: { script: a.lua, count: 10 }
