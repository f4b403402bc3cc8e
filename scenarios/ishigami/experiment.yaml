# How much of the variance of y does each input explain?
scenario: scenario.yaml
vary:
  params.x1: { from: -3.141592653589793, to: 3.141592653589793 }
  params.x2: { from: -3.141592653589793, to: 3.141592653589793 }
  params.x3: { from: -3.141592653589793, to: 3.141592653589793 }
sample: { sobol: 4096 }
