ticks: 5
world: { space: continuous, size: [500, 500] }
species:
  a: { count: 100 }
