# A convolution with its norm and activation, whose 576 KiB of weights outgrow edge's macros.
# Tiles chosen without regard to the weights fetch all of them again, tile after tile.
version: 1
name: conv_bn_relu
params: {size: 28, channels: 256}
inputs:
  - {name: x, shape: [1, channels, size, size]}
ops:
  - {name: conv, type: conv, out_channels: channels, kernel: 3, pad: 1}
  - {name: bn, type: batchnorm}
  - {name: relu, type: relu}
