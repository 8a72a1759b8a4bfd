version: 1
unlisted: unfused
prefetch: true
on_chip: [maxpool, layer2.0.relu2, layer3.1.relu2, layer4.0.relu1]
groups:
  - ops: [conv1, bn1, relu1, maxpool]
    tile: {n: 1, c: 16, h: 4, w: 16}
    channel_loop: inner
    halos: keep
    double_buffer: true
    cores: shared
    weights: {conv1: macros}
  - ops: [layer1.0.conv1, layer1.0.bn1, layer1.0.relu1, layer1.0.conv2, layer1.0.bn2, layer1.0.add, layer1.0.relu2, layer1.1.conv1, layer1.1.bn1, layer1.1.relu1, layer1.1.conv2, layer1.1.bn2, layer1.1.add, layer1.1.relu2, layer2.0.conv1, layer2.0.bn1, layer2.0.relu1, layer2.0.conv2, layer2.0.bn2, layer2.0.shortcut, layer2.0.shortcut_bn, layer2.0.add, layer2.0.relu2]
    tile: {n: 1, c: 32, h: 8, w: 8}
    channel_loop: inner
    halos: recompute
    double_buffer: false
    cores: shared
    weights: {layer1.0.conv1: ddr, layer1.0.conv2: ddr, layer1.1.conv1: ddr, layer1.1.conv2: ddr, layer2.0.conv1: ddr, layer2.0.conv2: ddr, layer2.0.shortcut: ddr}
  - ops: [layer2.1.conv1, layer2.1.bn1, layer2.1.relu1, layer2.1.conv2, layer2.1.bn2, layer2.1.add, layer2.1.relu2, layer3.0.conv1, layer3.0.bn1, layer3.0.relu1, layer3.0.conv2, layer3.0.bn2, layer3.0.shortcut, layer3.0.shortcut_bn, layer3.0.add, layer3.0.relu2, layer3.1.conv1, layer3.1.bn1, layer3.1.relu1, layer3.1.conv2, layer3.1.bn2, layer3.1.add, layer3.1.relu2, layer4.0.conv1, layer4.0.bn1, layer4.0.relu1]
    tile: {n: 1, c: 64, h: 2, w: 2}
    channel_loop: inner
    halos: recompute
    double_buffer: true
    cores: shared
    weights: {layer2.1.conv1: macros, layer2.1.conv2: macros, layer3.0.conv1: macros, layer3.0.conv2: macros, layer3.0.shortcut: macros, layer3.1.conv1: macros, layer3.1.conv2: macros, layer4.0.conv1: macros}
  - ops: [layer4.0.conv2, layer4.0.bn2, layer4.0.shortcut, layer4.0.shortcut_bn, layer4.0.add, layer4.0.relu2, layer4.1.conv1, layer4.1.bn1, layer4.1.relu1, layer4.1.conv2, layer4.1.bn2, layer4.1.add, layer4.1.relu2, avgpool, flatten, fc]
    tile: {n: 1, features: 10}
    channel_loop: inner
    halos: recompute
    double_buffer: false
    cores: shared
    weights: {layer4.0.conv2: ddr, layer4.0.shortcut: ddr, layer4.1.conv1: ddr, layer4.1.conv2: ddr, fc: ddr}
