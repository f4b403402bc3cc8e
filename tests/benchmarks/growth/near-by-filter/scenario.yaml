name: Neighbours by a filter, with no radius
seed: 1
ticks: 20
world: { space: continuous, size: [100, 100] }
species:
  a: { count: 2500 }
