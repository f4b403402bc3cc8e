name: Hawks and doves that breed true
seed: 1
ticks: 150
world: { space: hex, size: [80, 80], capacity: 1 }
species:
  bird: { count: 3000 }
metrics:
  outcome: { count: bird, where: strategy == hawk }
