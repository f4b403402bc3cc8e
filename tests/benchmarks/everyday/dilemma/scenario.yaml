name: The prisoner's dilemma on a lattice
seed: 1
ticks: 60
params: { temptation: 1.35 }
world: { space: grid, size: [100, 100], capacity: 1 }
species:
  player: { count: 10000 }
metrics:
  outcome: { mean: player.payoff }
