# DenseNet-121, an image classifier that grows by concatenation. Each layer adds `growth` channels.
version: 1
name: densenet121
params: {size: 224, growth: 32, classes: 1000}
inputs:
  - {name: image, shape: [1, 3, size, size]}
blocks:
  dense_layer:
    ops:
      - {name: bn1, type: batchnorm}
      - {name: relu1, type: relu}
      - {name: conv1, type: conv, out_channels: 4 * growth, kernel: 1}
      - {name: bn2, type: batchnorm}
      - {name: relu2, type: relu}
      - {name: conv2, type: conv, out_channels: growth, kernel: 3, pad: 1}
      - {name: concat, type: concat, inputs: [x, conv2], axis: 1}
  transition:
    params: {channels: required}
    ops:
      - {name: bn, type: batchnorm}
      - {name: relu, type: relu}
      - {name: conv, type: conv, out_channels: channels, kernel: 1}
      - {name: pool, type: avgpool, kernel: 2, stride: 2}
ops:
  - {name: conv0, type: conv, out_channels: 2 * growth, kernel: 7, stride: 2, pad: 3}
  - {name: bn0, type: batchnorm}
  - {name: relu0, type: relu}
  - {name: pool0, type: maxpool, kernel: 3, stride: 2, pad: 1}
  - {name: dense1, type: dense_layer, repeat: 6}
  - {name: transition1, type: transition, channels: 4 * growth}
  - {name: dense2, type: dense_layer, repeat: 12}
  - {name: transition2, type: transition, channels: 8 * growth}
  - {name: dense3, type: dense_layer, repeat: 24}
  - {name: transition3, type: transition, channels: 16 * growth}
  - {name: dense4, type: dense_layer, repeat: 16}
  - {name: bn5, type: batchnorm}
  - {name: relu5, type: relu}
  - {name: avgpool, type: global_avgpool}
  - {name: flatten, type: flatten}
  - {name: fc, type: linear, out_features: classes, bias: true}
