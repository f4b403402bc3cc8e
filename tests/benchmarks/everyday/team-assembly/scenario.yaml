name: The assembly of creative teams
seed: 1
ticks: 1500
params: { teams: 20, team_size: 4, incumbency: 0.4, loyalty: 0.65 }
rules: rules.lua
species:
  author: { count: 100 }
networks:
  coauthors: { among: author }
metrics:
  outcome: { network: coauthors.largest_component }
