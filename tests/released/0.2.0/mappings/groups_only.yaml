version: 1
unlisted: unfused
groups:
  - ops: [conv1, bn1, relu1]
    tile: {c: 16, h: 8, w: 8}
