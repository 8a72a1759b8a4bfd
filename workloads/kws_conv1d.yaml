# A keyword spotter of 1-D convs. It hears 40 bands in each of 101 frames.
version: 1
name: kws_conv1d
params: {frames: 101, width: 32, classes: 12}
inputs:
  - {name: spectrum, shape: [1, 40, frames]}
ops:
  - {name: stem, type: conv, out_channels: 2 * width, kernel: 11, stride: 2, pad: 5, bias: true}
  - {name: relu1, type: relu}
  - {name: depthwise, type: conv, out_channels: 2 * width, groups: 2 * width, kernel: 13, pad: 6,
     bias: true}
  - {name: pointwise, type: conv, out_channels: 3 * width, kernel: 1, bias: true}
  - {name: relu2, type: relu}
  - {name: dilated, type: conv, out_channels: 3 * width, kernel: 3, dilation: 4, bias: true}
  - {name: relu3, type: relu}
  - {name: pool, type: maxpool, kernel: 2, stride: 2, ceil_mode: true}
  - {name: causal, type: conv, out_channels: 4 * width, groups: 4, kernel: 5, pad: [4, 0],
     bias: true}
  - {name: relu4, type: relu}
  - {name: avgpool, type: global_avgpool}
  - {name: flatten, type: flatten}
  - {name: fc, type: linear, out_features: classes, bias: true}
