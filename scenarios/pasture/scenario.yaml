# yaml-language-server: $schema=../../engine/api/scenario.schema.json
# Start here: a few sheep and their shepherd, with one line to change.
name: Pasture
ticks: 200
world: { space: grid, size: [20, 14], edges: wall, capacity: 1 }
rules: rules.lua
layers:
  grass: { initial: { uniform: [0.5, 1] }, max: 1, regrow: 0.02, colors: ["#94794f", "#5f9e4a"] }
species:
  sheep: { count: 20 }
  shepherd: { count: 1 }
metrics:
  grass: { mean: grass, label: Height of the grass, unit: share of full }
window:
  speed: 3
  tools: [select, spawn, erase, rewind]
  screen:
    - { text: "How many sheep can this field feed? Guess, and then press Play." }
    - { slider: species.sheep.count, label: "Sheep at the start", max: 100 }
    - { slider: species.sheep.params.hunger, label: "Hunger" }
    - { slider: layers.grass.regrow, label: "Growth of grass", max: 0.1 }
    - { button: add_sheep, label: "Add five sheep" }
    - { button: drought, label: "Drought" }
    - { plot: sheep, label: "The flock" }
