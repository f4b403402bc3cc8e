# yaml-language-server: $schema=../../engine/api/scenario.schema.json
# A fire crosses the forest only if the trees pass a sharp threshold of density.
name: Forest fire
ticks: 1000
params:
  density: { value: 0.61, min: 0, max: 1, doc: the chance that a cell has a tree }
world: { space: grid, size: [128, 128], edges: wall, neighbors: 4 }
rules: rules.lua
layers:
  # 0 is bare, 1 is a tree, and 2 is a tree that has caught fire.
  forest: { max: 2, colors: { 0: "#2b2620", 1: "#4f9a4a", 2: "#8a4630" } }
species:
  fire: { count: 0 }
metrics:
  trees: { count: cells, where: forest == 1, unit: cells }
  burnt: { count: cells, where: forest == 2, unit: cells }
  crossed: { state: crossed }
stop: fire == 0
window:
  speed: 30
  screen:
    - { text: "Fire starts at one edge. Change the density and restart: when does it get across?" }
    - { slider: params.density }
    - { readout: crossed }
    - { plot: [trees, burnt], label: "The forest" }
