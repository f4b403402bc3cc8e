# yaml-language-server: $schema=../../engine/api/scenario.schema.json
# An epidemic rises, peaks and ends before it has reached everyone.
name: SIR epidemic
ticks: 300
params:
  r0: { value: 2, min: 0, max: 10, doc: how many one case infects when everyone else is susceptible }
  duration: { value: 7, min: 1, max: 30, doc: the ticks for which a case is infectious }
  first_cases: { value: 10, min: 1, max: 100, doc: how many are infectious at the start }
world: { space: none }
rules: rules.lua
species:
  person: { count: 2000 }
metrics:
  susceptible: { count: person, where: health == susceptible, unit: people }
  infectious: { count: person, where: health == infectious, unit: people }
  recovered: { count: person, where: health == recovered, unit: people }
stop: infectious == 0
window:
  speed: 10
  ground: "#1b2230"
  plots: [[susceptible, infectious, recovered]]
  screen:
    - { text: "Set R0 and restart. How low must it be for most people to escape?" }
    - { slider: params.r0, label: "R0" }
    - { slider: params.duration }
    - { slider: params.first_cases }
    - { plot: [susceptible, infectious, recovered], label: "The epidemic" }
