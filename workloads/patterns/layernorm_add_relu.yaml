# A norm over whole rows, a skip tensor and an activation.
version: 1
name: layernorm_add_relu
inputs:
  - {name: x, shape: [1, 256, 768]}
  - {name: skip, shape: [1, 256, 768]}
ops:
  - {name: norm, type: layernorm, input: x}
  - {name: add, type: add, inputs: [norm, skip]}
  - {name: relu, type: relu}
