# A linear layer whose bias is an operator of its own.
version: 1
name: matmul_bias
inputs:
  - {name: x, shape: [1, 512, 256]}
ops:
  - {name: linear, type: linear, out_features: 256}
  - {name: bias, type: bias_add}
