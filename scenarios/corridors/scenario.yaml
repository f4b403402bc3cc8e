# yaml-language-server: $schema=../../engine/api/scenario.schema.json
# Wild sheep cross hills and a river by the ways that cost least, and wear corridors into the land.
name: Wildlife corridors
ticks: 1000
params:
  hills: { value: 24, min: 0, max: 60 }
  fords: { value: 3, min: 0, max: 8, doc: the places where the river can be crossed }
world: { size: [90, 56], edges: wall, obstacles: river }
rules: rules.lua
layers:
  cost: { initial: { uniform: [1, 1.3] }, min: 1, max: 12, colors: { 1: "#2f4a32", 4: "#66683f", 12: "#b5a58c" } }
  river: { max: 1, colors: [transparent, "#3f8fd0"] }
  trail: { max: 20, decay: 0.005, colors: [transparent, "#f2b84b"] }
species:
  lick: { label: salt lick, agents: [{ at: [85, 28] }] }
  sheep: { count: 80, region: { from: [0, 0], to: [8, 55] } }
metrics:
  crossings: { sum: sheep.crossings }
  crossing_time: { mean: sheep.crossing_time, where: crossings > 0, unit: ticks }
window:
  speed: 30
  screen:
    - { text: "Each sheep takes the quickest way to the salt lick and home again. Where do their ways run together?" }
    - { slider: params.hills }
    - { slider: params.fords }
    - { slider: species.sheep.params.straying }
    - { readout: crossings }
    - { plot: crossing_time }
