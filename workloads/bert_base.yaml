# The BERT-base encoder, without the pooler. A head has 64 features.
version: 1
name: bert_base
params: {seq: 128, layers: 12, heads: 12, vocabulary: 30522, features: 64 * heads}
inputs:
  - {name: input_ids, shape: [1, seq], bits: 16}
  - {name: attention_mask, shape: [1, seq]}
constants:
  - {name: positions, shape: [seq, features]}  # with the segment's embedding added
blocks:
  split_heads:
    ops:
      - {name: linear, type: linear, out_features: features, bias: true}
      - {name: split, type: reshape, shape: [0, 0, heads, 64]}
      - {name: transpose, type: transpose, perm: [0, 2, 1, 3]}
  attention:
    ops:
      - {name: q, type: split_heads}
      - {name: k, type: split_heads, input: x}
      - {name: v, type: split_heads, input: x}
      - {name: scores, type: matmul, inputs: [q, k], transpose_b: true}
      - {name: scale, type: mul, value: 0.125}
      - {name: mask, type: add, inputs: [scale, mask_bias]}
      - {name: softmax, type: softmax}
      - {name: context, type: matmul, inputs: [softmax, v]}
      - {name: transpose, type: transpose, perm: [0, 2, 1, 3]}
      - {name: merge, type: reshape, shape: [0, 0, features]}
      - {name: out, type: linear, out_features: features, bias: true}
  encoder:
    ops:
      - {name: attention, type: attention}
      - {name: add1, type: add, inputs: [attention, x]}
      - {name: norm1, type: layernorm, epsilon: 1.0e-12}
      - {name: up, type: linear, out_features: 4 * features, bias: true}
      - {name: gelu, type: gelu}
      - {name: down, type: linear, out_features: features, bias: true}
      - {name: add2, type: add, inputs: [down, norm1]}
      - {name: norm2, type: layernorm, epsilon: 1.0e-12}
ops:
  - {name: mask_row, type: reshape, input: attention_mask, shape: [0, 1, 1, seq]}
  - {name: masked_out, type: not}
  - {name: mask_bias, type: mul, value: -10000}
  - {name: words, type: embedding, input: input_ids, rows: vocabulary, features: features}
  - {name: embed, type: add, inputs: [words, positions]}
  - {name: embed_norm, type: layernorm, epsilon: 1.0e-12}
  - {name: layer, type: encoder, repeat: layers}
