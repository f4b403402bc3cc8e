# yaml-language-server: $schema=.faunarium/scenario.schema.json
# Foxes hunt rabbits, and rabbits graze clover.
name: Rabbits and foxes
seed: 1
ticks: 300
world:
  space: grid
  size: [50, 40]
  edges: wrap
layers:
  clover: { initial: 1, max: 1, regrow: 0.02, colors: ["#94794f", "#5f9e4a"] }
species:
  rabbit: { count: 150 }
  fox: { count: 10 }
metrics:
  clover: { mean: clover }
