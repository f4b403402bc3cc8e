name: Heatbugs
seed: 1
ticks: 500
world: { space: grid, size: [100, 100], capacity: 1 }
layers:
  heat: { diffuse: 0.9, decay: 0.05 }
species:
  bug:
    count: 1000
    state:
      ideal: { uniform: [10, 40] }
      output: { uniform: [5, 25] }
metrics:
  outcome: { mean: bug.unhappiness }
