ticks: 30
species:
  a: { count: 100 }
