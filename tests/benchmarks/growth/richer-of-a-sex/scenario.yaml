ticks: 5
species:
  a: { count: 100 }
