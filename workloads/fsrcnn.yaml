# FSRCNN (Dong et al., 2016) on a 960x540 luminance plane. The last layer is a sub-pixel conv: its
# channels are the upscale x upscale output pixels for each input pixel.
version: 1
name: fsrcnn
params: {height: 540, width: 960, features: 56, shrunk: 12, layers: 4, upscale: 4}
inputs:
  - {name: image, shape: [1, 1, height, width]}
blocks:
  unit:
    params: {channels: required, kernel: required}
    ops:
      - {name: conv, type: conv, out_channels: channels, kernel: kernel, pad: same, bias: true}
      - {name: prelu, type: prelu}
ops:
  - {name: extract, type: unit, channels: features, kernel: 5}
  - {name: shrink, type: unit, channels: shrunk, kernel: 1}
  - {name: map, type: unit, repeat: layers, channels: shrunk, kernel: 3}
  - {name: expand, type: unit, channels: features, kernel: 1}
  - {name: subpixels, type: conv, out_channels: upscale * upscale, kernel: 3, pad: 1, bias: true}
