ticks: 10
world: { space: none }
rules: rules.lua
species:
  a: { count: 100 }
