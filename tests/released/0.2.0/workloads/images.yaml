version: 1
name: images
activation_bits: 8
weight_bits: 8
inputs:
  - {name: x, shape: [1, 4, 8, 8], bits: 4, layout: row_major}
constants:
  - {name: k, shape: [1, 4, 1, 1], values: [1, -2.5, .inf, 0]}
ops:
  - {name: conv_1, type: conv, input: x, out_channels: 4, kernel: [3, 1], dilation: 2, pad: [2, 0], groups: 2, bias: true}
  - {name: c, type: conv, out_channels: 4, kernel: [3, 1], dilation: 2, pad: [2, 0], groups: 2, bias: true, weight_bits: 2}
  - {name: conv_transpose_3, type: conv_transpose, out_channels: 4, kernel: 2, stride: 2}
  - {name: avgpool_4, type: avgpool, kernel: 2, ceil_mode: true}
  - {name: r, type: resize, scale: 1, mode: linear}
  - {name: add_6, type: add, inputs: [r, c, k]}
  - {name: pad_7, type: pad, pad: 1, mode: reflect}
  - {name: space_to_depth_8, type: space_to_depth, block: 2}
  - {name: depth_to_space_9, type: depth_to_space, block: 2, mode: crd}
  - {name: groupnorm_10, type: groupnorm, groups: 2}
  - {name: lrn_11, type: lrn, size: 3}
  - {name: y, type: global_maxpool}
outputs: [y]
