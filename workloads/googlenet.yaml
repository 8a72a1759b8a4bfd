# GoogLeNet, an image classifier of four-branch blocks. This is torchvision's form: with batchnorm,
# with 3x3 convs in the third branch, and without the auxiliary heads. Channel counts are multiples
# of `width`.
version: 1
name: googlenet
params: {size: 224, width: 8, classes: 1000}
inputs:
  - {name: image, shape: [1, 3, size, size]}
blocks:
  unit:
    params: {channels: required, kernel: 1, stride: 1}
    ops:
      - {name: conv, type: conv, out_channels: channels * width, kernel: kernel, stride: stride,
         pad: kernel // 2}
      - {name: bn, type: batchnorm}
      - {name: relu, type: relu}
  inception:
    params: {a: required, b1: required, b2: required, c1: required, c2: required, d: required}
    ops:
      - {name: a, type: unit, channels: a}
      - {name: b1, type: unit, input: x, channels: b1}
      - {name: b2, type: unit, channels: b2, kernel: 3}
      - {name: c1, type: unit, input: x, channels: c1}
      - {name: c2, type: unit, channels: c2, kernel: 3}
      - {name: pool, type: maxpool, input: x, kernel: 3, stride: 1, pad: 1}
      - {name: d, type: unit, channels: d}
      - {name: concat, type: concat, inputs: [a, b2, c2, d], axis: 1}
ops:
  - {name: conv1, type: unit, channels: 8, kernel: 7, stride: 2}
  - {name: pool1, type: maxpool, kernel: 3, stride: 2, ceil_mode: true}
  - {name: conv2, type: unit, channels: 8}
  - {name: conv3, type: unit, channels: 24, kernel: 3}
  - {name: pool2, type: maxpool, kernel: 3, stride: 2, ceil_mode: true}
  - {name: inception3a, type: inception, a: 8, b1: 12, b2: 16, c1: 2, c2: 4, d: 4}
  - {name: inception3b, type: inception, a: 16, b1: 16, b2: 24, c1: 4, c2: 12, d: 8}
  - {name: pool3, type: maxpool, kernel: 3, stride: 2, ceil_mode: true}
  - {name: inception4a, type: inception, a: 24, b1: 12, b2: 26, c1: 2, c2: 6, d: 8}
  - {name: inception4b, type: inception, a: 20, b1: 14, b2: 28, c1: 3, c2: 8, d: 8}
  - {name: inception4c, type: inception, a: 16, b1: 16, b2: 32, c1: 3, c2: 8, d: 8}
  - {name: inception4d, type: inception, a: 14, b1: 18, b2: 36, c1: 4, c2: 8, d: 8}
  - {name: inception4e, type: inception, a: 32, b1: 20, b2: 40, c1: 4, c2: 16, d: 16}
  - {name: pool4, type: maxpool, kernel: 2, stride: 2, ceil_mode: true}
  - {name: inception5a, type: inception, a: 32, b1: 20, b2: 40, c1: 4, c2: 16, d: 16}
  - {name: inception5b, type: inception, a: 48, b1: 24, b2: 48, c1: 6, c2: 16, d: 16}
  - {name: avgpool, type: global_avgpool}
  - {name: flatten, type: flatten}
  - {name: fc, type: linear, out_features: classes, bias: true}
