# Four element-wise operators in a row, one with a broadcast operand.
version: 1
name: elementwise_chain
inputs:
  - {name: x, shape: [1, 64, 56, 56]}
  - {name: gate, shape: [1, 64, 1, 1]}
ops:
  - {name: gated, type: mul, inputs: [x, gate]}
  - {name: shifted, type: add, value: 3}
  - {name: clipped, type: relu6}
  - {name: scaled, type: mul, value: 0.25}
