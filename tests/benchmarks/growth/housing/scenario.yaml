ticks: 5
world: { size: [100, 100], capacity: 1 }
layers:
  rent: { initial: { uniform: [0, 1] } }
  quality: { initial: { uniform: [0, 1] } }
species:
  a: { count: 100 }
