# A U-Net for segmentation, with long skip connections. Each of its three levels enlarges with a
# different kind of transposed conv. `size` is a multiple of 8, and `width` is even.
version: 1
name: unet
params: {size: 128, width: 32, classes: 2}
inputs:
  - {name: image, shape: [1, 3, size, size]}
blocks:
  double_conv:
    params: {channels: required}
    ops:
      - {name: conv1, type: conv, out_channels: channels, kernel: 3, pad: 1, bias: true}
      - {name: relu1, type: relu}
      - {name: conv2, type: conv, out_channels: channels, kernel: 3, pad: 1, bias: true}
      - {name: relu2, type: relu}
  down:
    params: {channels: required}
    ops:
      - {name: pool, type: maxpool, kernel: 2, stride: 2}
      - {name: convs, type: double_conv, channels: channels}
  up:
    params: {channels: required, kernel: required, groups: 1}
    inputs: [x, skip]
    ops:
      - {name: enlarge, type: conv_transpose, out_channels: channels, kernel: kernel, stride: 2,
         pad: (kernel - 1) // 2, output_pad: kernel % 2, groups: groups, bias: true}
      - {name: concat, type: concat, inputs: [enlarge, skip], axis: 1}
      - {name: convs, type: double_conv, channels: channels}
ops:
  - {name: stem, type: double_conv, channels: width}
  - {name: down1, type: down, channels: 2 * width}
  - {name: down2, type: down, channels: 4 * width}
  - {name: down3, type: down, channels: 8 * width}
  - {name: up3, type: up, inputs: [down3, down2], channels: 4 * width, kernel: 2}
  - {name: up2, type: up, inputs: [up3, down1], channels: 2 * width, kernel: 3}
  - {name: up1, type: up, inputs: [up2, stem], channels: width, kernel: 4, groups: 2}
  - {name: head, type: conv, out_channels: classes, kernel: 1, bias: true}
