# Which chances of calving and of being shot would have given these counts?
name: Deer valley, fitted to ten years of counts
scenario: scenario.yaml
vary:
  params.calving: { from: 0.2, to: 1 }
  params.hunting: { from: 0, to: 0.6 }
fit: { file: counts.csv, runs: 250, rounds: 4, accept: 50 }
