# yaml-language-server: $schema=../../engine/api/scenario.schema.json
# Aimless walkers spread like a drop of ink, as the square root of time.
name: Random walk
ticks: 400
params:
  stride: { value: 1, min: 0, max: 5, doc: the length of a step }
  drift: { value: 0, min: -1, max: 1, doc: how far a wind carries each walker to the right in a tick }
world: { space: continuous, size: [100, 100], edges: open }
species:
  walker: { count: 2000, region: { center: [50, 50], radius: 0 } }
metrics:
  mean_squared_displacement: { mean: walker.squared_displacement }
window:
  speed: 30
  ground: "#101826"
  screen:
    - { text: "Every step is random, yet the plot is a straight line. What does a wind do to it?" }
    - { slider: params.stride }
    - { slider: params.drift }
    - { plot: mean_squared_displacement }
