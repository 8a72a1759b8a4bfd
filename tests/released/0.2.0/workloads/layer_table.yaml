version: 1
name: layer_table
activation_bits: 8
weight_bits: 8
inputs:
  - {name: a.input, shape: [1, 4, 9, 9]}
  - {name: b_DP.input, shape: [1, 4, 8, 8]}
ops:
  - {name: a, type: conv, input: a.input, out_channels: 8, kernel: 3, stride: 2}
  - {name: b_DP, type: conv, input: b_DP.input, out_channels: 4, kernel: 3, groups: 4}
outputs: [a, b_DP]
