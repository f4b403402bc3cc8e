# yaml-language-server: $schema=.faunarium/scenario.schema.json
world:
  space: grid
  size: [36, 28]
  edges: wrap
