version: 1
unlisted: unfused
prefetch: true
on_chip: []
groups:
  - ops: [conv1, bn1, relu1]
    tile: {n: 1, c: 16, h: 8, w: 32, reduction: 3}
    channel_loop: inner
    halos: keep
    double_buffer: true
    cores: shared
    weights: {conv1: macros}
  - ops: [maxpool]
    tile: {n: 1, c: 16, h: 2, w: 16}
    channel_loop: inner
    halos: keep
    double_buffer: true
    cores: shared
  - ops: [layer1.0.conv1, layer1.0.bn1, layer1.0.relu1]
    tile: {n: 1, c: 16, h: 8, w: 16, reduction: 16}
    channel_loop: inner
    halos: keep
    double_buffer: true
    cores: shared
    weights: {layer1.0.conv1: macros}
  - ops: [layer1.0.conv2, layer1.0.bn2, layer1.0.add, layer1.0.relu2]
    tile: {n: 1, c: 16, h: 8, w: 16, reduction: 16}
    channel_loop: inner
    halos: keep
    double_buffer: true
    cores: shared
    weights: {layer1.0.conv2: macros}
  - ops: [layer1.1.conv1, layer1.1.bn1, layer1.1.relu1]
    tile: {n: 1, c: 16, h: 8, w: 16, reduction: 16}
    channel_loop: inner
    halos: keep
    double_buffer: true
    cores: shared
    weights: {layer1.1.conv1: macros}
  - ops: [layer1.1.conv2, layer1.1.bn2, layer1.1.add, layer1.1.relu2]
    tile: {n: 1, c: 16, h: 8, w: 16, reduction: 16}
    channel_loop: inner
    halos: keep
    double_buffer: true
    cores: shared
    weights: {layer1.1.conv2: macros}
  - ops: [layer2.0.conv1, layer2.0.bn1, layer2.0.relu1]
    tile: {n: 1, c: 32, h: 4, w: 8, reduction: 16}
    channel_loop: inner
    halos: keep
    double_buffer: true
    cores: shared
    weights: {layer2.0.conv1: macros}
  - ops: [layer2.0.conv2, layer2.0.bn2]
    tile: {n: 1, c: 32, h: 4, w: 8, reduction: 32}
    channel_loop: inner
    halos: keep
    double_buffer: true
    cores: shared
    weights: {layer2.0.conv2: macros}
  - ops: [layer2.0.shortcut, layer2.0.shortcut_bn, layer2.0.add, layer2.0.relu2]
    tile: {n: 1, c: 32, h: 4, w: 8, reduction: 16}
    channel_loop: inner
    halos: recompute
    double_buffer: true
    cores: shared
    weights: {layer2.0.shortcut: macros}
  - ops: [layer2.1.conv1, layer2.1.bn1, layer2.1.relu1]
    tile: {n: 1, c: 32, h: 4, w: 8, reduction: 32}
    channel_loop: inner
    halos: keep
    double_buffer: true
    cores: shared
    weights: {layer2.1.conv1: macros}
  - ops: [layer2.1.conv2, layer2.1.bn2, layer2.1.add, layer2.1.relu2]
    tile: {n: 1, c: 32, h: 4, w: 8, reduction: 32}
    channel_loop: inner
    halos: keep
    double_buffer: true
    cores: shared
    weights: {layer2.1.conv2: macros}
  - ops: [layer3.0.conv1, layer3.0.bn1, layer3.0.relu1]
    tile: {n: 1, c: 64, h: 2, w: 4, reduction: 32}
    channel_loop: inner
    halos: keep
    double_buffer: true
    cores: shared
    weights: {layer3.0.conv1: macros}
  - ops: [layer3.0.conv2, layer3.0.bn2]
    tile: {n: 1, c: 64, h: 2, w: 4, reduction: 64}
    channel_loop: inner
    halos: keep
    double_buffer: true
    cores: shared
    weights: {layer3.0.conv2: macros}
  - ops: [layer3.0.shortcut, layer3.0.shortcut_bn, layer3.0.add, layer3.0.relu2]
    tile: {n: 1, c: 64, h: 2, w: 4, reduction: 32}
    channel_loop: inner
    halos: recompute
    double_buffer: true
    cores: shared
    weights: {layer3.0.shortcut: macros}
  - ops: [layer3.1.conv1, layer3.1.bn1, layer3.1.relu1]
    tile: {n: 1, c: 64, h: 2, w: 4, reduction: 64}
    channel_loop: inner
    halos: keep
    double_buffer: true
    cores: shared
    weights: {layer3.1.conv1: macros}
  - ops: [layer3.1.conv2, layer3.1.bn2, layer3.1.add, layer3.1.relu2]
    tile: {n: 1, c: 64, h: 2, w: 4, reduction: 64}
    channel_loop: inner
    halos: keep
    double_buffer: true
    cores: shared
    weights: {layer3.1.conv2: macros}
  - ops: [layer4.0.conv1, layer4.0.bn1, layer4.0.relu1]
    tile: {n: 1, c: 128, h: 1, w: 2, reduction: 64}
    channel_loop: inner
    halos: keep
    double_buffer: true
    cores: shared
    weights: {layer4.0.conv1: macros}
  - ops: [layer4.0.conv2, layer4.0.bn2]
    tile: {n: 1, c: 128, h: 2, w: 2, reduction: 128}
    channel_loop: inner
    halos: recompute
    double_buffer: false
    cores: shared
    weights: {layer4.0.conv2: ddr}
  - ops: [layer4.0.shortcut, layer4.0.shortcut_bn, layer4.0.add, layer4.0.relu2]
    tile: {n: 1, c: 64, h: 2, w: 2, reduction: 64}
    channel_loop: inner
    halos: recompute
    double_buffer: true
    cores: shared
    weights: {layer4.0.shortcut: macros}
  - ops: [layer4.1.conv1, layer4.1.bn1, layer4.1.relu1]
    tile: {n: 1, c: 128, h: 2, w: 2, reduction: 128}
    channel_loop: inner
    halos: recompute
    double_buffer: false
    cores: shared
    weights: {layer4.1.conv1: ddr}
  - ops: [layer4.1.conv2, layer4.1.bn2, layer4.1.add, layer4.1.relu2]
    tile: {n: 1, c: 128, h: 2, w: 2, reduction: 128}
    channel_loop: inner
    halos: recompute
    double_buffer: false
    cores: shared
    weights: {layer4.1.conv2: ddr}
  - ops: [avgpool]
    tile: {n: 1, c: 64, h: 1, w: 1, reduction: 2}
    channel_loop: inner
    halos: recompute
    double_buffer: true
    cores: shared
  - ops: [flatten]
  - ops: [fc]
    tile: {n: 1, features: 10, reduction: 128}
    channel_loop: inner
    halos: recompute
    double_buffer: false
    cores: shared
    weights: {fc: macros}
