# FSRCNN, super-resolution of a 960x540 luminance plane. The last layer is a sub-pixel conv: its
# channels are the upscale x upscale output pixels for each input pixel. As in the ONNX file of
# KU Leuven's Stream, whose counts this has, the first two mapping layers share their weights.
version: 1
name: fsrcnn
params: {height: 540, width: 960, features: 56, shrunk: 12, upscale: 4}
inputs:
  - {name: image, shape: [1, 1, height, width]}
constants:
  - {name: shared, shape: [shrunk, shrunk, 3, 3]}
blocks:
  unit:
    params: {channels: required, kernel: required}
    ops:
      - {name: conv, type: conv, out_channels: channels, kernel: kernel, pad: same, bias: true}
      - {name: prelu, type: prelu}
ops:
  - {name: extract, type: unit, channels: features, kernel: 5}
  - {name: shrink, type: unit, channels: shrunk, kernel: 1}
  - {name: map1, type: conv, inputs: [shrink, shared], pad: 1, bias: true}
  - {name: map1_prelu, type: prelu}
  - {name: map2, type: conv, inputs: [map1_prelu, shared], pad: 1, bias: true}
  - {name: map2_prelu, type: prelu}
  - {name: map3, type: unit, channels: shrunk, kernel: 3}
  - {name: map4, type: unit, channels: shrunk, kernel: 3}
  - {name: expand, type: unit, channels: features, kernel: 1}
  - {name: subpixels, type: conv, out_channels: upscale * upscale, kernel: 3, pad: 1, bias: true}
