# ResNet-18, an image classifier of basic residual blocks.
version: 1
name: resnet18
params: {size: 224, width: 64, classes: 1000}
inputs:
  - {name: image, shape: [1, 3, size, size]}
blocks:
  basic:
    params: {channels: required, halve: 0}
    ops:
      - {name: conv1, type: conv, out_channels: channels, kernel: 3, stride: 1 + halve, pad: 1}
      - {name: bn1, type: batchnorm}
      - {name: relu1, type: relu}
      - {name: conv2, type: conv, out_channels: channels, kernel: 3, pad: 1}
      - {name: bn2, type: batchnorm}
      - {name: shortcut, type: conv, input: x, out_channels: channels, kernel: 1, stride: 2,
         if: halve}
      - {name: shortcut_bn, type: batchnorm, if: halve}
      - {name: add, type: add, inputs: [bn2, shortcut_bn]}
      - {name: relu2, type: relu}
ops:
  - {name: conv1, type: conv, out_channels: width, kernel: 7, stride: 2, pad: 3}
  - {name: bn1, type: batchnorm}
  - {name: relu1, type: relu}
  - {name: maxpool, type: maxpool, kernel: 3, stride: 2, pad: 1}
  - {name: layer1, type: basic, repeat: 2, channels: width}
  - {name: layer2, type: basic, repeat: 2, channels: 2 * width, halve: i == 0}
  - {name: layer3, type: basic, repeat: 2, channels: 4 * width, halve: i == 0}
  - {name: layer4, type: basic, repeat: 2, channels: 8 * width, halve: i == 0}
  - {name: avgpool, type: global_avgpool}
  - {name: flatten, type: flatten}
  - {name: fc, type: linear, out_features: classes, bias: true}
