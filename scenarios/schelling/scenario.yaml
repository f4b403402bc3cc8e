# yaml-language-server: $schema=../../engine/api/scenario.schema.json
# A mild wish for similar neighbours splits a city in two.
name: Schelling's segregation
ticks: 20
params:
  radius: { value: 2, min: 1, max: 10, doc: how many cells away a neighbour can live }
  wanted: { value: 8, min: 0, max: 440, doc: the neighbours of its own group that a resident wants }
world: { space: grid, size: [100, 100], edges: wall, capacity: 1 }
rules: rules.lua
species:
  orange: { script: resident, count: 4000, look: { color: "#e69f00" } }
  blue: { script: resident, count: 4000, look: { color: "#3f8fd0" } }
metrics:
  happy: { call: happy_share }
window:
  screen:
    - { text: "Each resident moves until enough neighbours are of its own group. How few must it want for the town to divide?" }
    - { slider: params.wanted, label: "Like neighbours wanted", max: 24 }
    - { slider: params.radius, max: 4 }
    - { plot: happy, label: "Share that are content" }
