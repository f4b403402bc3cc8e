# yaml-language-server: $schema=../../engine/api/scenario.schema.json
# Universe turn by turn, on a square or a hex board.
name: Universe on a board
ticks: 200
world:
  space: grid # or hex
  size: [20, 14]
  edges: wall
  capacity: 1
rules: rules.lua
order: [-initiative, -age]
species:
  grass: { script: universe/grass, count: 3 }
  sowthistle: { script: universe/sowthistle, count: 2 }
  guarana: { script: universe/guarana, count: 3 }
  wolf_berries: { script: universe/wolf_berries, count: 2 }
  sosnowski_borch: { script: universe/sosnowski_borch, count: 2 }
  turtle: { script: universe/turtle, count: 4 }
  sheep: { script: universe/sheep, count: 4 }
  antelope: { script: universe/antelope, count: 4 }
  fox: { script: universe/fox, count: 4 }
  wolf: { script: universe/wolf, count: 3 }
  cyber_sheep: { script: universe/cyber_sheep, count: 2 }
  human: { script: universe/human, count: 1, params: { duration: 5 } }
metrics:
  animals: { count: animal, unit: organisms }
  plants: { count: plant, unit: organisms }
window:
  speed: 5
  ground: "#39563c"
  click: spawn
  keys: { r: restart, x: hide }
  tools: [select, spawn, erase, rewind]
  screen:
    - { text: "Each arrow plays one turn. Click an empty cell to add an organism." }
    - { readout: animals }
    - { readout: plants }
    - { plot: [animals, plants], label: "Life" }
