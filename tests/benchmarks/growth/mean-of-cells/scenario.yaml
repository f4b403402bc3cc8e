ticks: 10
layers:
  grass: { initial: 1 }
species:
  a: { count: 100 }
