# yaml-language-server: $schema=../../engine/api/scenario.schema.json
# A function of three inputs whose Sobol indices are known exactly.
name: Ishigami function
ticks: 1
params:
  x1: { value: 1, min: -3.141592653589793, max: 3.141592653589793, doc: acts alone and together with x3 }
  x2: { value: 1, min: -3.141592653589793, max: 3.141592653589793, doc: acts alone }
  x3: { value: 1, min: -3.141592653589793, max: 3.141592653589793, doc: acts only together with x1 }
world: { space: none }
rules: rules.lua
metrics:
  y: { call: ishigami }
window:
  speed: 10
  ground: "#1b2230"
  screen:
    - { text: "Move one input at a time. Which one matters only in company?" }
    - { slider: params.x1 }
    - { slider: params.x2 }
    - { slider: params.x3 }
    - { readout: y }
    - { plot: y }
