version: 1
unlisted: unfused
prefetch: true
warm: true
warm_in_sram: [bn1, layer1.0.conv1, layer1.0.bn1, layer1.0.conv2, layer1.0.bn2, layer1.1.conv1, layer1.1.bn1, layer1.1.conv2, layer1.1.bn2, layer2.0.conv1, layer2.0.bn1, layer2.0.bn2, layer2.0.shortcut, layer2.0.shortcut_bn, layer2.1.bn1, layer2.1.bn2, layer3.0.conv1, layer3.0.bn1, layer3.0.bn2, layer3.0.shortcut, layer3.0.shortcut_bn, layer3.1.bn1, layer3.1.bn2, layer4.0.bn1, layer4.0.conv2, layer4.0.bn2, layer4.0.shortcut, layer4.0.shortcut_bn, layer4.1.bn1, layer4.1.bn2, fc]
on_chip: []
groups:
  - ops: [conv1, bn1, relu1]
    tile: {n: 1, c: 16, h: 16, w: 32}
    channel_loop: inner
    halos: keep
    double_buffer: true
    cores: shared
    weights: {conv1: resident}
    core_kind: {conv1: static}
  - ops: [maxpool]
    tile: {n: 1, c: 16, h: 8, w: 16}
    channel_loop: inner
    halos: keep
    double_buffer: true
    cores: shared
    core_kind: {maxpool: static}
  - ops: [layer1.0.conv1, layer1.0.bn1, layer1.0.relu1]
    tile: {n: 1, c: 16, h: 16, w: 16, reduction: 16}
    channel_loop: inner
    halos: recompute
    double_buffer: false
    cores: shared
    weights: {layer1.0.conv1: ddr}
    core_kind: {layer1.0.conv1: dynamic}
  - ops: [layer1.0.conv2, layer1.0.bn2, layer1.0.add, layer1.0.relu2]
    tile: {n: 1, c: 16, h: 16, w: 16, reduction: 16}
    channel_loop: inner
    halos: recompute
    double_buffer: false
    cores: shared
    weights: {layer1.0.conv2: ddr}
    core_kind: {layer1.0.conv2: dynamic}
  - ops: [layer1.1.conv1, layer1.1.bn1, layer1.1.relu1]
    tile: {n: 1, c: 16, h: 16, w: 16, reduction: 16}
    channel_loop: inner
    halos: recompute
    double_buffer: false
    cores: shared
    weights: {layer1.1.conv1: ddr}
    core_kind: {layer1.1.conv1: dynamic}
  - ops: [layer1.1.conv2, layer1.1.bn2, layer1.1.add, layer1.1.relu2]
    tile: {n: 1, c: 16, h: 16, w: 16, reduction: 16}
    channel_loop: inner
    halos: recompute
    double_buffer: false
    cores: shared
    weights: {layer1.1.conv2: ddr}
    core_kind: {layer1.1.conv2: dynamic}
  - ops: [layer2.0.conv1, layer2.0.bn1, layer2.0.relu1]
    tile: {n: 1, c: 32, h: 8, w: 8, reduction: 16}
    channel_loop: inner
    halos: recompute
    double_buffer: false
    cores: shared
    weights: {layer2.0.conv1: ddr}
    core_kind: {layer2.0.conv1: dynamic}
  - ops: [layer2.0.conv2, layer2.0.bn2]
    tile: {n: 1, c: 32, h: 3, w: 8}
    channel_loop: inner
    halos: keep
    double_buffer: true
    cores: shared
    weights: {layer2.0.conv2: resident}
    core_kind: {layer2.0.conv2: static}
  - ops: [layer2.0.shortcut, layer2.0.shortcut_bn, layer2.0.add, layer2.0.relu2]
    tile: {n: 1, c: 32, h: 4, w: 8, reduction: 16}
    channel_loop: inner
    halos: recompute
    double_buffer: true
    cores: shared
    weights: {layer2.0.shortcut: macros}
    core_kind: {layer2.0.shortcut: dynamic}
  - ops: [layer2.1.conv1, layer2.1.bn1, layer2.1.relu1]
    tile: {n: 1, c: 32, h: 3, w: 8}
    channel_loop: inner
    halos: keep
    double_buffer: true
    cores: shared
    weights: {layer2.1.conv1: resident}
    core_kind: {layer2.1.conv1: static}
  - ops: [layer2.1.conv2, layer2.1.bn2, layer2.1.add, layer2.1.relu2]
    tile: {n: 1, c: 32, h: 3, w: 8}
    channel_loop: inner
    halos: keep
    double_buffer: true
    cores: shared
    weights: {layer2.1.conv2: resident}
    core_kind: {layer2.1.conv2: static}
  - ops: [layer3.0.conv1, layer3.0.bn1, layer3.0.relu1]
    tile: {n: 1, c: 64, h: 4, w: 4, reduction: 32}
    channel_loop: inner
    halos: recompute
    double_buffer: false
    cores: shared
    weights: {layer3.0.conv1: ddr}
    core_kind: {layer3.0.conv1: dynamic}
  - ops: [layer3.0.conv2, layer3.0.bn2]
    tile: {n: 1, c: 64, h: 4, w: 4}
    channel_loop: inner
    halos: recompute
    double_buffer: false
    cores: shared
    weights: {layer3.0.conv2: resident}
    core_kind: {layer3.0.conv2: static}
  - ops: [layer3.0.shortcut, layer3.0.shortcut_bn, layer3.0.add, layer3.0.relu2]
    tile: {n: 1, c: 64, h: 4, w: 4, reduction: 32}
    channel_loop: inner
    halos: recompute
    double_buffer: false
    cores: shared
    weights: {layer3.0.shortcut: macros}
    core_kind: {layer3.0.shortcut: dynamic}
  - ops: [layer3.1.conv1, layer3.1.bn1, layer3.1.relu1]
    tile: {n: 1, c: 64, h: 4, w: 4}
    channel_loop: inner
    halos: recompute
    double_buffer: false
    cores: shared
    weights: {layer3.1.conv1: resident}
    core_kind: {layer3.1.conv1: static}
  - ops: [layer3.1.conv2, layer3.1.bn2, layer3.1.add, layer3.1.relu2]
    tile: {n: 1, c: 64, h: 4, w: 4}
    channel_loop: inner
    halos: recompute
    double_buffer: false
    cores: shared
    weights: {layer3.1.conv2: resident}
    core_kind: {layer3.1.conv2: static}
  - ops: [layer4.0.conv1, layer4.0.bn1, layer4.0.relu1]
    tile: {n: 1, c: 128, h: 2, w: 2}
    channel_loop: inner
    halos: recompute
    double_buffer: false
    cores: shared
    weights: {layer4.0.conv1: resident}
    core_kind: {layer4.0.conv1: static}
  - ops: [layer4.0.conv2, layer4.0.bn2]
    tile: {n: 1, c: 128, h: 2, w: 2, reduction: 128}
    channel_loop: inner
    halos: recompute
    double_buffer: false
    cores: shared
    weights: {layer4.0.conv2: ddr}
    core_kind: {layer4.0.conv2: dynamic}
  - ops: [layer4.0.shortcut, layer4.0.shortcut_bn, layer4.0.add, layer4.0.relu2]
    tile: {n: 1, c: 128, h: 2, w: 2, reduction: 64}
    channel_loop: inner
    halos: recompute
    double_buffer: false
    cores: shared
    weights: {layer4.0.shortcut: ddr}
    core_kind: {layer4.0.shortcut: dynamic}
  - ops: [layer4.1.conv1, layer4.1.bn1, layer4.1.relu1]
    tile: {n: 1, c: 128, h: 2, w: 2}
    channel_loop: inner
    halos: recompute
    double_buffer: false
    cores: shared
    weights: {layer4.1.conv1: resident}
    core_kind: {layer4.1.conv1: static}
  - ops: [layer4.1.conv2, layer4.1.bn2, layer4.1.add, layer4.1.relu2]
    tile: {n: 1, c: 128, h: 2, w: 2}
    channel_loop: inner
    halos: recompute
    double_buffer: false
    cores: shared
    weights: {layer4.1.conv2: resident}
    core_kind: {layer4.1.conv2: static}
  - ops: [avgpool]
    tile: {n: 1, c: 128, h: 1, w: 1, reduction: 2}
    channel_loop: inner
    halos: recompute
    double_buffer: false
    cores: shared
    core_kind: {avgpool: static}
  - ops: [flatten]
  - ops: [fc]
    tile: {n: 1, features: 10}
    channel_loop: inner
    halos: recompute
    double_buffer: false
    cores: shared
    weights: {fc: resident}
    core_kind: {fc: static}
