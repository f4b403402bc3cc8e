# An infection that gives no immunity, so that it lasts: 100,000 people and 500,000 links.
species:
  person: { count: 100000 }
networks:
  contacts: { among: person, random: { degree: 10 } }
metrics:
  outcome: { count: person, where: health == infectious }
