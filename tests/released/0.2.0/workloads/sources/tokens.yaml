params: {n: 4, width: 2 * n}
inputs: [{name: ids, shape: [1, n]}]
state: [{name: past, shape: [1, 3, width]}]
blocks:
  layer:
    params: {step: required, wide: width * 2}
    inputs: [x]
    ops:
      - {type: linear, out_features: wide, if: step % 2 == 0}
      - {type: linear, out_features: width}
      - {name: y, type: rmsnorm}
      - {type: mul, inputs: [x, y]}
ops:
  - {type: embedding, rows: 50, features: width}
  - {name: h, type: layer, repeat: 2, index: j, step: j}
  - {name: all, type: concat, inputs: [past, h], axis: 1, state: true}
  - {type: matmul, inputs: [h, all], transpose_b: true}
  - {type: softmax, axis: -1}
  - {type: slice, axis: [1, 2], start: 1, size: 2, step: [1, 2]}
  - {type: tile, copies: [1, 2, 1]}
  - {type: transpose, perm: [0, 2, 1]}
  - {type: cumsum, axis: 1, reverse: true}
  - {type: reshape, shape: [0, -1, 1]}
  - {name: e, type: expand, shape: [1, 8, 2]}
  - {type: gather, inputs: [e, ids], axis: 1}
  - {type: reduce_mean, axes: [1], keep_dims: false}
  - {type: argmax, axis: 1}
