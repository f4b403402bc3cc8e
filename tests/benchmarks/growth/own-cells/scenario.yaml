ticks: 10
world: { size: [100, 100] }
layers:
  owner: { initial: 0 }
  crop: { initial: { uniform: [0, 1] } }
species:
  a: { count: 100 }
