# Pointwise, depthwise, pointwise: the inner results are six times as wide as the two ends.
# A tile sized by the ends alone leaves no room for them, so they spill.
version: 1
name: depthwise_pointwise
params: {size: 56, channels: 160, expansion: 6}
inputs:
  - {name: x, shape: [1, channels, size, size]}
ops:
  - {name: expand, type: conv, out_channels: expansion * channels, kernel: 1}
  - {name: depthwise, type: conv, out_channels: expansion * channels, groups: expansion * channels,
     kernel: 3, pad: 1}
  - {name: pointwise, type: conv, out_channels: channels, kernel: 1}
