version: 1
name: tflite
activation_bits: 8
weight_bits: 8
inputs:
  - {name: t0, shape: [1, 32, 32, 3]}
ops:
  - {name: t5.transpose, type: transpose, input: t0, perm: [0, 3, 1, 2]}
  - {name: t5, type: conv, out_channels: 8, kernel: 3, stride: 2, pad: 1, bias: true}
  - {name: t5.clip, type: relu6}
  - {name: t8, type: conv, out_channels: 8, kernel: 3, pad: 1, groups: 8, bias: true}
  - {name: t8.relu, type: relu}
  - {name: t11, type: conv, out_channels: 8, kernel: 1, bias: true}
  - {name: t12, type: add, inputs: [t5.clip, t11]}
  - {name: t12.relu, type: relu}
  - {name: t13, type: maxpool, kernel: 2}
  - {name: t15, type: global_avgpool}
  - {name: t15.reshape, type: reshape, shape: [0, 8]}
  - {name: t18, type: linear, out_features: 10, bias: true}
  - {name: t19, type: softmax}
outputs: [t19]
