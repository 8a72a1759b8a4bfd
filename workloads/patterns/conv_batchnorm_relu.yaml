# A convolution that absorbs its norm and inlines its activation.
version: 1
name: conv_batchnorm_relu
inputs:
  - {name: x, shape: [1, 64, 56, 56]}
ops:
  - {name: conv, type: conv, out_channels: 64, kernel: 3, pad: 1}
  - {name: bn, type: batchnorm}
  - {name: relu, type: relu}
