ticks: 10
rules: rules.lua
species:
  a: { count: 100 }
