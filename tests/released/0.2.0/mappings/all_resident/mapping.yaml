version: 1
unlisted: unfused
prefetch: true
resident_cores: shared
on_chip: [layer1.1.relu2, layer2.0.bn2, layer3.1.relu2]
groups:
  - ops: [conv1, bn1, relu1, maxpool, layer1.0.conv1, layer1.0.bn1, layer1.0.relu1, layer1.0.conv2, layer1.0.bn2, layer1.0.add, layer1.0.relu2, layer1.1.conv1, layer1.1.bn1, layer1.1.relu1, layer1.1.conv2, layer1.1.bn2, layer1.1.add, layer1.1.relu2, layer2.0.conv1, layer2.0.bn1, layer2.0.relu1, layer2.0.conv2, layer2.0.bn2]
    tile: {n: 1, c: 32, h: 8, w: 8}
    channel_loop: inner
    halos: recompute
    double_buffer: false
    cores: shared
    weights: {conv1: resident, layer1.0.conv1: resident, layer1.0.conv2: resident, layer1.1.conv1: resident, layer1.1.conv2: resident, layer2.0.conv1: resident, layer2.0.conv2: resident}
  - ops: [layer2.0.shortcut, layer2.0.shortcut_bn, layer2.0.add, layer2.0.relu2, layer2.1.conv1, layer2.1.bn1, layer2.1.relu1, layer2.1.conv2, layer2.1.bn2, layer2.1.add, layer2.1.relu2, layer3.0.conv1, layer3.0.bn1, layer3.0.relu1, layer3.0.conv2, layer3.0.bn2, layer3.0.shortcut, layer3.0.shortcut_bn, layer3.0.add, layer3.0.relu2, layer3.1.conv1, layer3.1.bn1, layer3.1.relu1, layer3.1.conv2, layer3.1.bn2, layer3.1.add, layer3.1.relu2]
    tile: {n: 1, c: 64, h: 4, w: 4}
    channel_loop: inner
    halos: recompute
    double_buffer: false
    cores: shared
    weights: {layer2.0.shortcut: resident, layer2.1.conv1: resident, layer2.1.conv2: resident, layer3.0.conv1: resident, layer3.0.conv2: resident, layer3.0.shortcut: resident, layer3.1.conv1: resident, layer3.1.conv2: resident}
  - ops: [layer4.0.conv1, layer4.0.bn1, layer4.0.relu1, layer4.0.conv2, layer4.0.bn2, layer4.0.shortcut, layer4.0.shortcut_bn, layer4.0.add, layer4.0.relu2, layer4.1.conv1, layer4.1.bn1, layer4.1.relu1, layer4.1.conv2, layer4.1.bn2, layer4.1.add, layer4.1.relu2, avgpool, flatten, fc]
    tile: {n: 1, features: 10}
    channel_loop: inner
    halos: recompute
    double_buffer: false
    cores: shared
    weights: {layer4.0.conv1: resident, layer4.0.conv2: resident, layer4.0.shortcut: resident, layer4.1.conv1: resident, layer4.1.conv2: resident, fc: resident}
