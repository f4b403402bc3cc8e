ticks: 20
world: { space: none }
species:
  a: { count: 100 }
