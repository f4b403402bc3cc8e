name: Trees that compete for light
seed: 1
ticks: 80
world: { space: continuous, size: [200, 200] }
species:
  tree: { count: 4000 }
metrics:
  outcome: { mean: tree.girth }
