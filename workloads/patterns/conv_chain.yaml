# Three convolutions in a row, on an image too large for edge's SRAM.
version: 1
name: conv_chain
inputs:
  - {name: x, shape: [1, 32, 112, 112]}
ops:
  - {name: conv, type: conv, out_channels: 32, kernel: 3, pad: 1, repeat: 3}
