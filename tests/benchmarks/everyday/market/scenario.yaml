name: Loyalty in a fish market
seed: 1
ticks: 100
world: { space: none }
order: species
species:
  seller: { count: 20, state: { quality: { uniform: [0.8, 1.2] } } }
  buyer: { count: 3000 }
metrics:
  outcome: { mean: buyer.is_loyal }
