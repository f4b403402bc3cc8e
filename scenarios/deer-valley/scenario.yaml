# yaml-language-server: $schema=../../engine/api/scenario.schema.json
# Ten years of deer in a mountain valley, from an elevation model, forest stands, GPS collars and the weather.
name: Deer valley
calendar: { start: 2011-04-04, tick: 1 week }
stop: date >= 2021-04-05
params:
  calving: { value: 0.5, min: 0, max: 1, doc: the chance that a doe in good condition has a fawn }
  hunting: { value: 0.2, min: 0, max: 1, doc: the chance that a deer outside the park is shot in a season }
world: { edges: wall, mask: height }
tables:
  weather: { file: weather.csv, time: date, set: { layers.forage.regrow: growth } }
layers:
  height: { file: dem.tif, colors: { 600: "#55703f", 1300: "#8a8560", 1800: "#9c948a", 2300: "#e8e6e1" } }
  forest: { file: stands.geojson, field: age, max: 140, colors: [transparent, "#173f26"] }
  forage: { initial: 0.3, max: 0.3, visible: false }
regions:
  park: { file: park.geojson, color: "#f2b84b" }
rules: rules.lua
species:
  deer: { file: collars.csv, count: 150, density: forest, state: { sex: { choice: [female, male] } } }
events:
  - { at: 1 June, call: calve }
  - { at: 15 October, call: hunt }
metrics:
  in_park: { count: deer, in: park, label: deer in the park }
  herd: { count: deer, by: sex }
  altitude: { call: altitude, unit: m }
  mass: { histogram: deer.mass, bins: { from: 12, to: 30, count: 6 }, unit: kg }
window:
  speed: 15
  screen:
    - { text: "Deer climb in summer and come down to the forest with the snow. Only the park, in gold, is safe from hunters." }
    - { slider: params.hunting }
    - { slider: params.calving }
    - { plot: [deer, in_park] }
    - { plot: altitude }
