# yaml-language-server: $schema=../../engine/api/scenario.schema.json
# Two rules of birth and survival make still lifes, blinkers and gliders.
name: Conway's Life
ticks: 500
params:
  pattern: { value: soup, choices: [soup, r-pentomino, glider, glider-gun, empty], doc: what is alive at the start }
  density: { value: 0.3, min: 0, max: 1, doc: the share of a soup that is alive }
world: { space: grid, size: [60, 45], capacity: 1 }
rules: rules.lua
layers:
  # A tally, wiped before each generation.
  neighbors: { decay: 1, visible: false }
species:
  live: { count: 0 }
window:
  speed: 15
  ground: "#101826"
  click: spawn
  tools: [select, spawn, erase, rewind]
  screen:
    - { text: "A cell is born with three neighbours, and lives on with two or three. Choose a start, and restart." }
    - { switch: params.pattern }
    - { slider: params.density }
    - { plot: live, label: "Living cells" }
