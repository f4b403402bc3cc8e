# yaml-language-server: $schema=../../engine/api/scenario.schema.json
# Twenty thousand starlings wheel over a lake at dusk, with a falcon among them.
name: Murmuration
ticks: 200
time_step: 0.05 # 20 ticks a second
world: { space: continuous, size: [200, 200, 150], edges: open }
landscape: { seed: 4, relief: 14, water: -2, trees: 0.3, sun: 5 }
species:
  starling:
    script: murmuration/starling
    count: 20000
    region: { center: [0, -30, 75], radius: 36 }
    state: { vel: [11, 0, 0] }
  falcon:
    script: murmuration/falcon
    agents:
      - { at: [90, 40, 110] }
metrics:
  order: { mean: starling.vel }
window:
  speed: 20
  follow: starling
  distance: 170
  screen:
    - { text: "Each starling heeds a few neighbours. Shorten its sight until the flock falls apart." }
    - { slider: species.starling.params.sight }
    - { slider: species.starling.params.alignment }
    - { slider: species.falcon.params.speed, label: "Falcon's speed" }
    - { plot: order, label: "Speed of the flock as a whole" }
