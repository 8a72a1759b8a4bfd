version: 1
name: onnx
activation_bits: 8
weight_bits: 8
inputs:
  - {name: x, shape: [1, 1, 4, 4]}
ops:
  - {name: c, type: conv, input: x, out_channels: 1, kernel: 3, pad: 1}
  - {name: a, type: relu}
  - {name: f, type: reshape, shape: [0, 16]}
  - {name: o, type: tanh}
outputs: [o]
