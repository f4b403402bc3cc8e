species:
  sleeper: { count: 1000000 }
