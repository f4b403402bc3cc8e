name: A slime mould's network of trails
seed: 1
ticks: 80
world: { space: continuous, size: [200, 200] }
layers:
  trail: { diffuse: 0.5, decay: 0.1 }
species:
  particle: { count: 10000 }
metrics:
  outcome: { mean: particle.scent }
