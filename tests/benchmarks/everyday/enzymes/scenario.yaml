name: Michaelis-Menten enzyme kinetics
seed: 1
ticks: 250
world: { space: continuous, size: [100, 100] }
species:
  enzyme: { count: 400 }
  substrate: { script: molecule, count: 5000 }
  product: { script: molecule }
metrics:
  outcome: { count: product }
