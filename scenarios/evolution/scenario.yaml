# yaml-language-server: $schema=../../engine/api/scenario.schema.json
# Creatures with inherited brains come to seek berries and shun toadstools.
name: Evolution
ticks: 1800
params:
  food: { value: 70, min: 10, max: 150, doc: "the most berries, and the most toadstools, that the field bears" }
world: { space: continuous, size: [64, 48] }
rules: rules.lua
lineage: true
species:
  berry: { script: evolution/berry }
  toadstool: { script: evolution/toadstool }
  creature:
    script: evolution/creature
    count: 100
    genes: { weights: { uniform: [-2, 2] }, hue: { uniform: [0, 1] } }
metrics:
  berry_share: { state: berry_share }
  generation: { mean: creature.generation }
  turn_to_berry: { call: turn_to_berry }
  turn_to_toadstool: { call: turn_to_toadstool }
window:
  speed: 30
  ground: "#35604a"
  screen:
    - { text: "These creatures never learn, yet their descendants shun the poison. Wait for that, and then swap it." }
    - { slider: species.creature.params.mutation }
    - { slider: params.food }
    - { button: swap_poison, label: "Swap the poison" }
    - { readout: generation }
    - { plot: berry_share, label: "Share of meals that are berries" }
