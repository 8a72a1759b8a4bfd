# EfficientNet-B0, an image classifier with squeeze-and-excite gates.
# Channel counts are multiples of `width`.
version: 1
name: efficientnet_b0
params: {size: 224, width: 8, classes: 1000}
inputs:
  - {name: image, shape: [1, 3, size, size]}
blocks:
  unit:
    params: {channels: required, kernel: 1, stride: 1, groups: 1, activate: 1}
    ops:
      - {name: conv, type: conv, out_channels: channels, kernel: kernel, stride: stride,
         pad: kernel // 2, groups: groups}
      - {name: bn, type: batchnorm}
      - {name: silu, type: silu, if: activate}
  squeeze_excite:
    params: {channels: required, squeezed: required}
    ops:
      - {name: pool, type: global_avgpool}
      - {name: reduce, type: conv, out_channels: squeezed, kernel: 1, bias: true}
      - {name: silu, type: silu}
      - {name: expand, type: conv, out_channels: channels, kernel: 1, bias: true}
      - {name: gate, type: sigmoid}
      - {name: scale, type: mul, inputs: [x, gate]}
  # One repetition, number `at`, of a stage that takes `from` channels to `to`.
  mbconv:
    params: {from: required, to: required, kernel: required, at: 0, halve: 0, expansion: 6,
             entering: width * (from * (at == 0) + to * (at > 0)), hidden: expansion * entering}
    ops:
      - {name: expand, type: unit, channels: hidden, if: expansion > 1}
      - {name: depthwise, type: unit, channels: hidden, groups: hidden, kernel: kernel,
         stride: 1 + (halve and at == 0)}
      - {name: se, type: squeeze_excite, channels: hidden, squeezed: (entering + 3) // 4}
      - {name: project, type: unit, channels: to * width, activate: 0}
      - {name: add, type: add, inputs: [project, x], if: at > 0}
ops:
  - {name: stem, type: unit, channels: 4 * width, kernel: 3, stride: 2}
  - {name: stage1, type: mbconv, from: 4, to: 2, kernel: 3, expansion: 1}
  - {name: stage2, type: mbconv, repeat: 2, at: i, from: 2, to: 3, kernel: 3, halve: 1}
  - {name: stage3, type: mbconv, repeat: 2, at: i, from: 3, to: 5, kernel: 5, halve: 1}
  - {name: stage4, type: mbconv, repeat: 3, at: i, from: 5, to: 10, kernel: 3, halve: 1}
  - {name: stage5, type: mbconv, repeat: 3, at: i, from: 10, to: 14, kernel: 5}
  - {name: stage6, type: mbconv, repeat: 4, at: i, from: 14, to: 24, kernel: 5, halve: 1}
  - {name: stage7, type: mbconv, from: 24, to: 40, kernel: 3}
  - {name: head, type: unit, channels: 160 * width}
  - {name: avgpool, type: global_avgpool}
  - {name: flatten, type: flatten}
  - {name: fc, type: linear, out_features: classes, bias: true}
