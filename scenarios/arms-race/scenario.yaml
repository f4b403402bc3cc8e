# yaml-language-server: $schema=../../engine/api/scenario.schema.json
# The brains of pike and minnows evolve against each other.
name: Arms race
ticks: 3000
params:
  breeding: { value: true, doc: "whether the dead are replaced" }
world: { space: continuous, size: [48, 36] }
rules: rules.lua
species:
  minnow: { count: 60, genes: { brain: { uniform: [-1, 1] } } }
  pike: { count: 20, genes: { brain: { uniform: [-1, 1] } } }
metrics:
  catch_rate: { state: catch_rate, label: "Minnows eaten", unit: a tick }
  minnow_generation: { mean: minnow.generation }
  pike_generation: { mean: pike.generation }
window:
  speed: 60
  ground: "#173f52"
  plots: [[minnow_generation, pike_generation]]
  screen:
    - { text: "Both begin with random brains. Wait for the pike to chase, and for the minnows to dodge." }
    - { slider: species.minnow.params.mutation, label: "Mutation in minnows" }
    - { slider: species.pike.params.mutation, label: "Mutation in pike" }
    - { slider: species.pike.params.speed, label: "Speed of pike" }
    - { plot: catch_rate }
