ticks: 10
world: { space: continuous, size: [100, 100] }
species:
  a: { count: 100 }
