# DS-CNN, the keyword spotter of MLPerf Tiny. Its batchnorms are folded.
version: 1
name: ds_cnn
params: {frames: 49, width: 64, layers: 4, classes: 12}
inputs:
  - {name: mfcc, shape: [1, 1, frames, 10]}
blocks:
  separable:
    ops:
      - {name: depthwise, type: conv, out_channels: width, groups: width, kernel: 3, pad: same,
         bias: true}
      - {name: relu1, type: relu}
      - {name: pointwise, type: conv, out_channels: width, kernel: 1, bias: true}
      - {name: relu2, type: relu}
ops:
  - {name: stem, type: conv, out_channels: width, kernel: [10, 4], stride: 2, pad: same, bias: true}
  - {name: relu, type: relu}
  - {name: layer, type: separable, repeat: layers}
  - {name: avgpool, type: global_avgpool}
  - {name: flatten, type: flatten}
  - {name: fc, type: linear, out_features: classes, bias: true}
  - {name: softmax, type: softmax}
