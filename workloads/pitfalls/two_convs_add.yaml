# Two convolutions on one input, added; edge's macros hold either set of weights, but not both.
# Fused over all channels, the two sets push each other out at every tile.
version: 1
name: two_convs_add
params: {size: 56, channels: 128}
inputs:
  - {name: x, shape: [1, channels, size, size]}
ops:
  - {name: left, type: conv, input: x, out_channels: channels, kernel: 3, pad: 1}
  - {name: right, type: conv, input: x, out_channels: channels, kernel: 3, pad: 1}
  - {name: sum, type: add, inputs: [left, right]}
