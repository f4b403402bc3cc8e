name: Indirect reciprocity by image scoring
seed: 1
ticks: 3000
params: { rounds: 10 }
rules: rules.lua
species:
  player:
    count: 100
    genes: { threshold: { choice: [-5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 6] } }
metrics:
  outcome: { call: share_helped }
