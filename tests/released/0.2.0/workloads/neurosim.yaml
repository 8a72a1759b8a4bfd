version: 1
name: neurosim
activation_bits: 8
weight_bits: 8
inputs:
  - {name: layer1.input, shape: [1, 3, 12, 12]}
  - {name: layer3.input, shape: [1, 8, 6, 6]}
ops:
  - {name: layer1, type: conv, input: layer1.input, out_channels: 8, kernel: 3, pad: 1}
  - {name: layer1.pool, type: maxpool, kernel: 2}
  - {name: layer2, type: conv, out_channels: 16, kernel: 3, stride: 2, pad: [0, 0, 1, 1]}
  - {name: layer3, type: conv, input: layer3.input, out_channels: 16, kernel: 1}
  - {name: layer3.pool, type: global_maxpool}
  - {name: layer4.flatten, type: flatten}
  - {name: layer4, type: linear, out_features: 10}
outputs: [layer2, layer4]
