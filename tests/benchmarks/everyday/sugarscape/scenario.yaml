name: Sugarscape with replacement
seed: 1
ticks: 400
world: { space: grid, size: [100, 100], neighbors: 4, capacity: 1 }
rules: rules.lua
layers:
  fertility: { initial: 0 }
  sugar: { rule: grow_back }
species:
  citizen: { count: 1500 }
metrics:
  outcome: { mean: sugar }
