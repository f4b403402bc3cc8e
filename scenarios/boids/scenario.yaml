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
