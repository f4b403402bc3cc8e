# yaml-language-server: $schema=../../engine/api/scenario.schema.json
# Particles that copy their neighbours' heading move as one, until noise breaks them up.
name: Vicsek's flock
ticks: 500
params:
  noise: { value: 1, min: 0, max: 6.283185307179586, doc: "the width of the range of errors in a heading, in radians" }
  radius: { value: 1, min: 0, max: 5, doc: how far away a neighbour can be }
  speed: { value: 0.03, min: 0, max: 1, doc: the distance covered in a tick }
world: { space: continuous, size: [10, 10] }
species:
  particle: { count: 400, state: { heading: { direction: 1 } } }
metrics:
  order: { mean: particle.heading }
window:
  speed: 60
  ground: "#101826"
  screen:
    - { text: "Raise the noise slowly. At what point does the common direction break down?" }
    - { slider: species.particle.count, label: "Particles", max: 2000 }
    - { slider: params.noise }
    - { slider: params.radius }
    - { plot: order }
