# Three projections of one input, as for queries, keys and values.
version: 1
name: siblings
inputs:
  - {name: x, shape: [1, 2048, 192]}
ops:
  - {name: q, type: linear, input: x, out_features: 192}
  - {name: k, type: linear, input: x, out_features: 192}
  - {name: v, type: linear, input: x, out_features: 192}
outputs: [q, k, v]
