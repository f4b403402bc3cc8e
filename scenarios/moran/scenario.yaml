# yaml-language-server: $schema=../../engine/api/scenario.schema.json
# A fitter mutant takes over a population, or is lost by chance.
name: Moran process
ticks: 20000
params:
  fitness: { value: 1.5, min: 0.1, max: 5, doc: "how often a mutant breeds, if a resident does so once" }
world: { space: none }
rules: rules.lua
window: { speed: 120, ground: "#1b2230" }
species:
  resident: { script: individual, count: 97, look: { color: "#3f8fd0" } }
  mutant: { script: individual, count: 3, look: { color: "#e69f00" } }
stop: [mutant == 0, resident == 0]
