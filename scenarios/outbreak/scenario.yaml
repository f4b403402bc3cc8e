# yaml-language-server: $schema=../../engine/api/scenario.schema.json
# An epidemic in continuous time. Nobody has a step: all that happens is a timer.
name: Outbreak
ticks: 400
params:
  first_cases: { value: 5, min: 1, max: 100, doc: how many are infectious at the start }
world: { space: none }
rules: rules.lua
species:
  person: { count: 2000 }
metrics:
  people: { count: person, by: health, unit: people }
stop: people.infectious == 0
window:
  speed: 10
  ground: "#1b2230"
  screen:
    - { text: "Each case infects r0 others, on average. With one first case, how often does it die out? Restart, and count." }
    - { slider: params.first_cases }
    - { slider: species.person.params.r0 }
    - { slider: species.person.params.duration }
    - { plot: people }
