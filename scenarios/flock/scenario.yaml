# yaml-language-server: $schema=../../engine/api/scenario.schema.json
# Lead a flock of birds over endless country, from one swarm of butterflies to the next.
name: Flock
ticks: 1800
time_step: 0.03333333333333333 # 30 ticks a second
params:
  birds: { value: 24, min: 1, max: 200, doc: in the flock at the start }
  swarms: { value: 16, min: 1, max: 40, doc: kept around the flock }
  poison: { value: 0.33, min: 0, max: 1, doc: the share of new swarms that are poisonous }
world: { space: continuous, size: [100, 100, 50], edges: open }
landscape: { relief: 46, water: -17, trees: 0.45, sun: 22 }
rules: rules.lua
order: species
species:
  leader: { script: flock/leader }
  bird: { script: flock/bird }
  swarm: { script: flock/swarm }
  healthy: { script: flock/healthy }
  fun: { script: flock/fun }
  poisonous: { script: flock/poisonous }
metrics:
  score: { state: score }
  confidence: { state: confidence }
  health: { mean: bird.health }
  distance: { state: distance, unit: m }
window:
  speed: 30
  pause_at: 0
  camera: chase
  follow: leader
  distance: 21
  keys: { r: restart }
  screen:
    - { text: "Lead the flock to the swarms with the keys that are listed in the view. Some are poisonous." }
    - { slider: params.birds, label: "Birds at the start" }
    - { slider: params.poison }
    - { readout: score }
    - { plot: health }
