# yaml-language-server: $schema=../../engine/api/scenario.schema.json
# Wolves eat sheep, and sheep eat grass.
name: Wolves and sheep
ticks: 100
world: { space: grid, size: [100, 100], edges: wall }
order: species
layers:
  # Half the cells start grown, and the rest part of the way there.
  grass: { initial: { choice: [1, { uniform: [0, 1] }] }, max: 1, regrow: 0.1, when: after_agents, colors: ["#94794f", "#5f9e4a"] }
species:
  sheep: { count: 1000, state: { energy: { integer: [1, 10] } } }
  wolf: { count: 500, state: { energy: { integer: [1, 26] } } }
metrics:
  grass: { count: cells, where: grass == 1, unit: grown cells }
window:
  screen:
    - { text: "Each peak of wolves follows a peak of sheep. Find settings under which both last." }
    - { slider: species.sheep.count, label: "Sheep at the start", max: 3000 }
    - { slider: species.wolf.count, label: "Wolves at the start", max: 1500 }
    - { slider: species.sheep.params.fertility, label: "Chance of a lamb" }
    - { slider: species.wolf.params.fertility, label: "Chance of a cub" }
    - { slider: layers.grass.regrow, label: "Growth of grass", max: 0.5 }
    - { plot: [sheep, wolf], label: "Sheep and wolves" }
