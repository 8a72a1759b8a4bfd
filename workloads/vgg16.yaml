# VGG-16, a plain image classifier with large linear layers. With depth: 4 it is VGG-19.
version: 1
name: vgg16
params: {size: 224, width: 64, depth: 3, classes: 1000}
inputs:
  - {name: image, shape: [1, 3, size, size]}
blocks:
  conv_relu:
    params: {channels: required}
    ops:
      - {name: conv, type: conv, out_channels: channels, kernel: 3, pad: 1, bias: true}
      - {name: relu, type: relu}
  stage:
    params: {channels: required, convs: required}
    ops:
      - {name: layer, type: conv_relu, repeat: convs, channels: channels}
      - {name: pool, type: maxpool, kernel: 2, stride: 2}
ops:
  - {name: stage1, type: stage, channels: width, convs: 2}
  - {name: stage2, type: stage, channels: 2 * width, convs: 2}
  - {name: stage3, type: stage, channels: 4 * width, convs: depth}
  - {name: stage4, type: stage, channels: 8 * width, convs: depth}
  - {name: stage5, type: stage, channels: 8 * width, convs: depth}
  - {name: flatten, type: flatten}
  - {name: fc1, type: linear, out_features: 64 * width, bias: true}
  - {name: relu1, type: relu}
  - {name: fc2, type: linear, out_features: 64 * width, bias: true}
  - {name: relu2, type: relu}
  - {name: fc3, type: linear, out_features: classes, bias: true}
