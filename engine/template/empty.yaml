# yaml-language-server: $schema=.faunarium/scenario.schema.json
world:
  space: grid
  size: [50, 40]
  edges: wrap
