# MobileNetV2, an image classifier of inverted residual blocks.
# Channel counts are multiples of `width`.
version: 1
name: mobilenet_v2
params: {size: 224, width: 8, classes: 1000}
inputs:
  - {name: image, shape: [1, 3, size, size]}
blocks:
  # One repetition, number `at`, of a stage that takes `from` channels to `to`. Only the first
  # changes the shape, and the others have a residual.
  inverted:
    params: {from: required, to: required, at: 0, halve: 0, expansion: 6,
             hidden: expansion * width * (from * (at == 0) + to * (at > 0))}
    ops:
      - {name: expand, type: conv, out_channels: hidden, kernel: 1, if: expansion > 1}
      - {name: expand_bn, type: batchnorm, if: expansion > 1}
      - {name: expand_relu, type: relu6, if: expansion > 1}
      - {name: depthwise, type: conv, out_channels: hidden, groups: hidden, kernel: 3, pad: 1,
         stride: 1 + (halve and at == 0)}
      - {name: depthwise_bn, type: batchnorm}
      - {name: depthwise_relu, type: relu6}
      - {name: project, type: conv, out_channels: to * width, kernel: 1}
      - {name: project_bn, type: batchnorm}
      - {name: add, type: add, inputs: [project_bn, x], if: at > 0}
ops:
  - {name: stem, type: conv, out_channels: 4 * width, kernel: 3, stride: 2, pad: 1}
  - {name: stem_bn, type: batchnorm}
  - {name: stem_relu, type: relu6}
  - {name: stage1, type: inverted, from: 4, to: 2, expansion: 1}
  - {name: stage2, type: inverted, repeat: 2, at: i, from: 2, to: 3, halve: 1}
  - {name: stage3, type: inverted, repeat: 3, at: i, from: 3, to: 4, halve: 1}
  - {name: stage4, type: inverted, repeat: 4, at: i, from: 4, to: 8, halve: 1}
  - {name: stage5, type: inverted, repeat: 3, at: i, from: 8, to: 12}
  - {name: stage6, type: inverted, repeat: 3, at: i, from: 12, to: 20, halve: 1}
  - {name: stage7, type: inverted, from: 20, to: 40}
  - {name: head, type: conv, out_channels: 160 * width, kernel: 1}
  - {name: head_bn, type: batchnorm}
  - {name: head_relu, type: relu6}
  - {name: avgpool, type: global_avgpool}
  - {name: flatten, type: flatten}
  - {name: fc, type: linear, out_features: classes, bias: true}
