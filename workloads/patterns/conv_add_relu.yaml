# The end of a residual block: a convolution, the skip tensor and an activation.
version: 1
name: conv_add_relu
inputs:
  - {name: x, shape: [1, 64, 56, 56]}
  - {name: skip, shape: [1, 64, 56, 56]}
ops:
  - {name: conv, type: conv, input: x, out_channels: 64, kernel: 3, pad: 1}
  - {name: add, type: add, inputs: [conv, skip]}
  - {name: relu, type: relu}
