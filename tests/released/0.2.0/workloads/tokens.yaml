version: 1
name: tokens
activation_bits: 8
weight_bits: 8
inputs:
  - {name: ids, shape: [1, 4]}
state:
  - {name: past, shape: [1, 3, 8]}
ops:
  - {name: embedding_1, type: embedding, input: ids, rows: 50, features: 8}
  - {name: h.0.linear_1, type: linear, out_features: 16}
  - {name: h.0.linear_2, type: linear, out_features: 8}
  - {name: h.0.y, type: rmsnorm}
  - {name: h.0.mul_4, type: mul, inputs: [embedding_1, h.0.y]}
  - {name: h.1.linear_2, type: linear, out_features: 8}
  - {name: h.1.y, type: rmsnorm}
  - {name: h.1.mul_4, type: mul, inputs: [h.0.mul_4, h.1.y]}
  - {name: all, type: concat, inputs: [past, h.1.mul_4], state: true}
  - {name: matmul_4, type: matmul, inputs: [h.1.mul_4, all], transpose_b: true}
  - {name: softmax_5, type: softmax}
  - {name: slice_6, type: slice, axis: [1, 2], start: 1, size: 2, step: [1, 2]}
  - {name: tile_7, type: tile, copies: [1, 2, 1]}
  - {name: transpose_8, type: transpose, perm: [0, 2, 1]}
  - {name: cumsum_9, type: cumsum, axis: 1, reverse: true}
  - {name: reshape_10, type: reshape, shape: [0, 8, 1]}
  - {name: e, type: expand, shape: [1, 8, 2]}
  - {name: gather_12, type: gather, inputs: [e, ids], axis: 1}
  - {name: reduce_mean_13, type: reduce_mean, axes: 1, keep_dims: false}
  - {name: argmax_14, type: argmax, axis: 1}
outputs: [argmax_14]
