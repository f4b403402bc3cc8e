name: Termites that pile wood chips
seed: 1
ticks: 800
world: { space: grid, size: [150, 150] }
rules: rules.lua
layers:
  chips: { initial: { chance: 0.2 } }
species:
  termite: { count: 1000 }
metrics:
  outcome: { call: clumping }
