# yaml-language-server: $schema=../../engine/api/scenario.schema.json
# A few distant contacts turn a creeping infection into an epidemic.
name: Epidemic on a network
ticks: 300
params:
  first_cases: { value: 3, min: 1, max: 50, doc: how many are infectious at the start }
  vaccinated: { value: 0, min: 0, max: 1, doc: the share who are immune from the start }
  hubs_first: { value: false, doc: whether those with the most contacts are vaccinated first }
world: { space: none }
rules: rules.lua
species:
  person: { count: 300 }
networks:
  contacts: { among: person, small_world: { neighbors: 4, rewire: 0.05 } }
metrics:
  people: { count: person, by: health, unit: people }
  clustering: { network: contacts.clustering }
stop: people.infectious == 0
window:
  speed: 6
  ground: "#1b2230"
  screen:
    - { text: "Most people meet only their neighbours. Who should get the few vaccines? Change the numbers, and restart." }
    - { slider: params.vaccinated }
    - { switch: params.hubs_first }
    - { slider: species.person.params.transmission }
    - { plot: people }
