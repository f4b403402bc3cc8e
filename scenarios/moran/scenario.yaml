# yaml-language-server: $schema=../../engine/api/scenario.schema.json
# A fitter mutant takes over a population, or is lost by chance.
name: Moran process
ticks: 20000
params:
  fitness: { value: 1.5, min: 0.1, max: 5, doc: "how often a mutant breeds, if a resident does so once" }
world: { space: none }
rules: rules.lua
species:
  resident: { script: individual, count: 97, look: { color: "#3f8fd0" } }
  mutant: { script: individual, count: 3, look: { color: "#e69f00" } }
stop: [mutant == 0, resident == 0]
window:
  speed: 120
  ground: "#1b2230"
  screen:
    - { text: "The mutants are fitter, but few. Restart with new seeds: how often do they take over?" }
    - { slider: species.mutant.count, label: "Mutants at the start", max: 50 }
    - { slider: params.fitness }
    - { plot: [resident, mutant], label: "The population" }
