# yaml-language-server: $schema=../../engine/api/scenario.schema.json
# Ants that carry food home lay trails, which lead the others to it.
name: Ant trails
ticks: 1000
params:
  scent: { value: 1, min: 0, max: 5, doc: the pheromone that a laden ant lays in a tick }
  wiggle: { value: 0.35, min: 0, max: 1.5, doc: "the most that an ant turns at random in a tick, in radians" }
world: { space: continuous, size: [100, 70], edges: wall }
rules: rules.lua
layers:
  pheromone: { decay: 0.03, diffuse: 0.1, colors: { 0: "#2b2620", 1: "#3d5f78", 6: "#9fe0f0" } }
  food: { max: 20, colors: ["#2b2620", "#8fdc4a"] }
species:
  nest: { agents: [{ at: [50, 35] }] }
  ant: { count: 120, region: { center: [50, 35], radius: 2 }, state: { heading: { direction: 1 } } }
metrics:
  gathered: { sum: nest.store }
  food_left: { sum: food }
  carrying: { count: ant, where: laden == true, unit: ants }
window:
  speed: 40
  screen:
    - { text: "No ant knows where the food is. Take their scent away, and see how much less they gather." }
    - { slider: species.ant.count, label: "Ants", max: 400 }
    - { slider: params.scent }
    - { slider: params.wiggle }
    - { readout: food_left }
    - { plot: gathered }
