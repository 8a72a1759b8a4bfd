# Two convolutions, with the result of the first converted from NHWC to NCHW on the way.
# --param convert=0 gives the same network in one layout.
version: 1
name: layout_conversion
params: {size: 56, channels: 64, convert: 1}
inputs:
  - {name: x, shape: [1, channels, size, size]}
ops:
  - {name: first, type: conv, out_channels: channels, kernel: 3, pad: 1}
  - {name: relu, type: relu}
  - {name: to_nchw, type: relayout, layout: nchw, if: convert}
  - {name: second, type: conv, out_channels: channels, kernel: 1}
