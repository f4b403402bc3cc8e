name: A tumour grown from cancer stem cells
seed: 1
ticks: 400
world: { space: grid, size: [200, 200], edges: wall, capacity: 1 }
species:
  cancer:
    count: 25
    region: { from: [60, 60], to: [139, 139] }
    state: { kind: stem }
metrics:
  outcome: { count: cancer }
