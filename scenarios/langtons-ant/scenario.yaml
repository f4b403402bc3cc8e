# yaml-language-server: $schema=../../engine/api/scenario.schema.json
# One ant scribbles for 10,000 steps, and then builds a highway.
name: Langton's ant
ticks: 11000
params:
  ants: { value: 1, min: 1, max: 20, doc: "the first starts in the centre, and the others anywhere" }
world: { space: grid, size: [101, 101], neighbors: 4 }
rules: rules.lua
layers:
  black: { max: 1, colors: ["#f4f1e8", "#22262e"] }
species:
  ant: { count: 0 }
metrics:
  black: { sum: black, unit: cells }
window:
  speed: 500
  screen:
    - { text: "The ant has two rules. Watch for ten thousand ticks: does any order appear?" }
    - { slider: params.ants, label: "Ants at the start" }
    - { plot: black, label: "Black cells" }
