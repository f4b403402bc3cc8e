name: A queue that all wait in
seed: 1
ticks: 20
world: { space: none }
rules: rules.lua
species:
  a: { count: 5000 }
