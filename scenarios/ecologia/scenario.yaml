# yaml-language-server: $schema=../../engine/api/scenario.schema.json
# Herbivores and carnivores, with eleven genes each, on tiles of grass.
name: Ecologia
ticks: 500
params:
  humidity:
    value: Wet
    choices: { Saturation: 2, Wet: 1, Dry: 0, Drought: -1, Severe Drought: -2 }
    doc: grass changes by twice this in each update
  conserve_energy: { value: false, doc: "parents pay in full, and grazing gives only what was there" }
world: { space: grid, size: [100, 100], edges: wall, capacity: 1 }
rules: ecologia/rules
import: import.lua
order: [species, -age]
newborns: same_tick
layers:
  grass:
    initial: 100
    min: 0
    max: 100
    rule: grow
    colors: { 0: "#5b4632", 1: "#7a5f3c", 20.5: "#8a7443", 21: "#6f9f55", 100: "#3f8040" }
  oasis: { max: 1, visible: false }
species:
  spring: { script: ecologia/spring, count: 10 }
  herbivore: { script: ecologia/herbivore, count: 200, state: { energy: 100 } }
  carnivore: { script: ecologia/carnivore, count: 50, state: { energy: 150 } }
metrics:
  grass: { state: grass }
  generation: { max: animal.generation }
window:
  speed: 10
  screen:
    - { text: "Dry the land, and see who suffers first. With mutation on, the animals can adapt." }
    - { slider: species.herbivore.count, label: "Herbivores at the start", max: 1000 }
    - { slider: species.carnivore.count, label: "Carnivores at the start", max: 300 }
    - { switch: params.humidity }
    - { button: turn_mutation_on, label: "Turn mutation on" }
    - { readout: generation, label: "Highest generation" }
    - { plot: [herbivore, carnivore], label: "Animals" }
