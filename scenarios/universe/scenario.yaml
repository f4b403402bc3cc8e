# yaml-language-server: $schema=../../engine/api/scenario.schema.json
# Animals and plants fight and breed in real time, and you steer the human.
name: Universe
ticks: 1800
time_step: 0.03333333333333333 # 30 ticks a second
params:
  founders: { value: 50, min: 0, max: 100000, doc: organisms at the start besides the human }
world: { space: continuous, size: [800, 600], edges: wall }
rules: rules.lua
species:
  grass: { script: universe/grass }
  sowthistle: { script: universe/sowthistle }
  guarana: { script: universe/guarana }
  wolf_berries: { script: universe/wolf_berries }
  sosnowski_borch: { script: universe/sosnowski_borch }
  turtle: { script: universe/turtle }
  sheep: { script: universe/sheep }
  antelope: { script: universe/antelope }
  fox: { script: universe/fox }
  wolf: { script: universe/wolf }
  cyber_sheep: { script: universe/cyber_sheep }
  human: { script: universe/human, count: 1 }
metrics:
  animals: { count: animal, unit: organisms }
  plants: { count: plant, unit: organisms }
window:
  speed: 30
  pause_at: 0
  ground: "#39563c"
  keys: { r: restart, x: hide }
  backdrop: space
  screen:
    - { text: "Steer the human with the arrows, and press P for strength. Can you outlive the rest?" }
    - { slider: params.founders, label: "Organisms at the start", max: 80 }
    - { readout: animals }
    - { readout: plants }
    - { plot: [animals, plants], label: "Life" }
