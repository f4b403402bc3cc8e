name: Fireflies that fall into step
seed: 1
ticks: 150
world: { space: continuous, size: [100, 100] }
species:
  firefly: { count: 5000, state: { vel: { direction: 0.5 } } }
metrics:
  outcome: { mean: firefly.agreement }
