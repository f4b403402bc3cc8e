ticks: 10
world: { size: [100, 100] }
layers:
  grass: { initial: { uniform: [0, 1] } }
species:
  a: { count: 100 }
