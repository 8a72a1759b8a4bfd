version: 1
inputs:
  - {name: x, shape: [1, 8, 12, 12]}
ops:
  - {type: conv, out_channels: 8, kernel: 3, method: winograd}
  - {type: conv, out_channels: 8, kernel: 3, method: winograd4}
  - {type: conv, out_channels: 8, kernel: 3, method: fft}
  - {type: conv, out_channels: 8, kernel: 3, method: direct, sparsity: "2:4"}
  - {type: conv, out_channels: 8, kernel: 3, method: auto, sparsity: none}
