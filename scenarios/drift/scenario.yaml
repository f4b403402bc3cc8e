# yaml-language-server: $schema=../../engine/api/scenario.schema.json
# On small islands, chance can undo what selection favours.
name: Drift and selection
ticks: 200
params:
  pairs: { value: 15, choices: [2, 5, 10, 15, 25], doc: "females on each island, and as many males" }
world: { space: continuous, size: [48, 36] }
rules: rules.lua
species:
  mouse:
    genes:
      coat: { choice: [dark, pale], weights: [0.1, 0.9] }
      markers: { chance: 0.5 }
metrics:
  dark: { frequency: mouse.coat, allele: dark, label: "Dark allele", unit: frequency }
  heterozygosity: { heterozygosity: mouse.markers, label: "Heterozygosity" }
  expected: { expected_heterozygosity: mouse.markers, label: "If all mixed" }
  fst: { fst: mouse.markers, between: island, label: "Fst between islands" }
window:
  speed: 8
  ground: "#5f9bb5"
  plots: [[heterozygosity, expected]]
  screen:
    - { text: "A dark coat is fitter on every island. On how many is it lost all the same?" }
    - { slider: params.pairs, label: "Pairs on each island" }
    - { slider: species.mouse.params.selection }
    - { slider: species.mouse.params.migration }
    - { plot: dark }
    - { plot: fst }
