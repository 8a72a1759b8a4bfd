# The start of a ResNet-18, as measured on DIANA.
version: 1
name: diana_segment
params: {size: 224}
inputs:
  - {name: image, shape: [1, 3, size, size]}
ops:
  - {name: stem, type: conv, out_channels: 64, kernel: 7, stride: 2, pad: same}
  - {name: pool, type: maxpool, kernel: 2}
  - {name: a1, type: conv, out_channels: 64, kernel: 3, pad: 1}
  - {name: a2, type: conv, out_channels: 64, kernel: 3, pad: 1}
  - {name: skip, type: conv, input: pool, out_channels: 64, kernel: 1}
  - {name: sum1, type: add, inputs: [a2, skip]}
  - {name: b1, type: conv, out_channels: 64, kernel: 3, pad: 1}
  - {name: b2, type: conv, out_channels: 64, kernel: 3, pad: 1}
  - {name: sum2, type: add, inputs: [b2, sum1]}
