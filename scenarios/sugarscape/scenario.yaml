# yaml-language-server: $schema=../../engine/api/scenario.schema.json
# Foragers on two hills of sugar end up with very unequal wealth.
name: Sugarscape
ticks: 500
params:
  growback: { value: 1, min: 0, max: 4, doc: the sugar that a cell regains in a tick }
  replacement: { value: true, doc: "whether foragers die of old age, and each of the dead is replaced" }
world: { space: grid, size: [50, 50], neighbors: 4, capacity: 1 }
rules: rules.lua
layers:
  sugar: { max: 4, rule: grow_back, colors: ["#f7f3e8", "#e8b53a"] }
  capacity: { max: 4, visible: false }
species:
  forager:
    count: 250
    genes: { vision: { integer: [1, 6] }, metabolism: { integer: [1, 4] } }
    state: { wealth: { integer: [5, 25] }, lifespan: { integer: [60, 100] } }
metrics:
  gini: { call: gini }
  mean_wealth: { mean: forager.wealth }
  median_wealth: { quantile: forager.wealth, share: 0.5 }
  vision: { mean: forager.vision }
  metabolism: { mean: forager.metabolism }
window:
  speed: 10
  screen:
    - { text: "All follow one rule. Watch how unequal they become, and who is left." }
    - { slider: species.forager.count, label: "Foragers at the start", max: 1000 }
    - { slider: params.growback }
    - { switch: params.replacement }
    - { readout: median_wealth }
    - { plot: gini, label: "Inequality (Gini)" }
