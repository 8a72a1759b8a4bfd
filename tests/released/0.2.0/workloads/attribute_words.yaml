version: 1
inputs:
  - {name: x, shape: [1, 4, 8, 8]}
ops:
  - {type: conv, out_channels: 4, kernel: 2, pad: valid}
  - {type: conv, out_channels: 4, kernel: 2, pad: same}
  - {type: conv, out_channels: 4, kernel: 2, pad: same_lower}
  - {type: pad, pad: 1, axes: [2, 3], mode: constant}
  - {type: pad, pad: 1, axes: [2, 3], mode: reflect}
  - {type: pad, pad: 1, axes: [2, 3], mode: edge}
  - {type: pad, pad: 1, axes: [2, 3], mode: wrap}
  - {type: resize, size: 8, mode: nearest, coordinates: half_pixel, rounding: round_prefer_floor}
  - {type: resize, size: 9, coordinates: pytorch_half_pixel, rounding: round_prefer_ceil}
  - {type: resize, size: 8, coordinates: half_pixel_symmetric, rounding: floor}
  - {type: resize, size: 9, coordinates: tf_half_pixel_for_nn, rounding: ceil}
  - {type: resize, size: 8, mode: linear, coordinates: align_corners}
  - {type: resize, size: 9, mode: cubic, coordinates: asymmetric}
  - {type: depth_to_space, block: 2, mode: dcr}
  - {type: space_to_depth, block: 2}
  - {type: depth_to_space, block: 2, mode: crd}
