name: Traffic on a ring road of many lanes
seed: 1
ticks: 200
world: { space: grid, size: [2000, 20], capacity: 1 }
species:
  car: { count: 8000 }
metrics:
  outcome: { mean: car.speed }
