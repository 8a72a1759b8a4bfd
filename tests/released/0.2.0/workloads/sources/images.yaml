version: 1
inputs:
  - {name: x, shape: [1, 4, 8, 8], layout: nchw, bits: 4}
constants:
  - {name: k, shape: [1, 4, 1, 1], values: [1, -2.5, .inf, 0]}
ops:
  - &conv {type: conv, out_channels: 4, kernel: [3, 1], pad: same, dilation: 2, groups: 2, bias: true}
  - {<<: *conv, name: c, weight_bits: 2}
  - {type: conv_transpose, out_channels: 4, kernel: 2, stride: 2, pad: 0, output_pad: 0}
  - {type: avgpool, kernel: 2, stride: 2, ceil_mode: true, count_pad: no}
  - {name: r, type: resize, scale: 1, mode: linear}
  - {type: add, inputs: [r, c, k]}
  - {type: pad, pad: [1, 1], mode: reflect, axes: [2, 3]}
  - {type: space_to_depth, block: 2}
  - {type: depth_to_space, block: 2, mode: crd}
  - {type: groupnorm, groups: 2}
  - {type: lrn, size: 3}
  - {name: y, type: global_maxpool}
outputs: [y]
