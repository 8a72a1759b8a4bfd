# ResNet-50 v1.5, an image classifier of bottleneck blocks.
version: 1
name: resnet50
params: {size: 224, width: 64, classes: 1000}
inputs:
  - {name: image, shape: [1, 3, size, size]}
blocks:
  bottleneck:
    params: {channels: required, stride: 1, project: 0}
    ops:
      - {name: conv1, type: conv, out_channels: channels, kernel: 1}
      - {name: bn1, type: batchnorm}
      - {name: relu1, type: relu}
      - {name: conv2, type: conv, out_channels: channels, kernel: 3, stride: stride, pad: 1}
      - {name: bn2, type: batchnorm}
      - {name: relu2, type: relu}
      - {name: conv3, type: conv, out_channels: 4 * channels, kernel: 1}
      - {name: bn3, type: batchnorm}
      - {name: shortcut, type: conv, input: x, out_channels: 4 * channels, kernel: 1,
         stride: stride, if: project}
      - {name: shortcut_bn, type: batchnorm, if: project}
      - {name: add, type: add, inputs: [bn3, shortcut_bn]}
      - {name: relu3, type: relu}
ops:
  - {name: conv1, type: conv, out_channels: width, kernel: 7, stride: 2, pad: 3}
  - {name: bn1, type: batchnorm}
  - {name: relu1, type: relu}
  - {name: maxpool, type: maxpool, kernel: 3, stride: 2, pad: 1}
  - {name: layer1, type: bottleneck, repeat: 3, channels: width, project: i == 0}
  - {name: layer2, type: bottleneck, repeat: 4, channels: 2 * width, project: i == 0,
     stride: 1 + (i == 0)}
  - {name: layer3, type: bottleneck, repeat: 6, channels: 4 * width, project: i == 0,
     stride: 1 + (i == 0)}
  - {name: layer4, type: bottleneck, repeat: 3, channels: 8 * width, project: i == 0,
     stride: 1 + (i == 0)}
  - {name: avgpool, type: global_avgpool}
  - {name: flatten, type: flatten}
  - {name: fc, type: linear, out_features: classes, bias: true}
