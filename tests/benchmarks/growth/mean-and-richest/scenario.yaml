ticks: 10
species:
  a: { count: 100 }
