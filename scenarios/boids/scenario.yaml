# yaml-language-server: $schema=../../engine/api/scenario.schema.json
# Birds that follow three local rules form flocks.
name: Boids
ticks: 100
world: { space: continuous, size: [150, 150], edges: wrap }
species:
  boid:
    count: 400
    state: { vel: { direction: 1 } }
metrics:
  polarisation: { mean: boid.vel }
window:
  screen:
    - { text: "Each bird heeds only those near it. Which of the three urges makes them fly as one?" }
    - { slider: species.boid.count, label: "Birds", max: 1000 }
    - { slider: species.boid.params.cohesion, min: 0, max: 0.1 }
    - { slider: species.boid.params.separation, min: 0, max: 0.1 }
    - { slider: species.boid.params.alignment, min: 0, max: 0.2 }
    - { plot: polarisation, label: "How alike their headings are" }
