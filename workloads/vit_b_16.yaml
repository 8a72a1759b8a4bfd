# ViT-B/16, a transformer that classifies images. A head has 64 features.
version: 1
name: vit_b_16
params: {batch: 1, size: 224, patch: 16, layers: 12, heads: 12, classes: 1000,
         features: 64 * heads, patches: (size / patch) * (size / patch)}
inputs:
  - {name: image, shape: [batch, 3, size, size]}
constants:
  - {name: class_token, shape: [batch, 1, features]}
  - {name: positions, shape: [patches + 1, features]}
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
      - {name: softmax, type: softmax}
      - {name: context, type: matmul, inputs: [softmax, v]}
      - {name: transpose, type: transpose, perm: [0, 2, 1, 3]}
      - {name: merge, type: reshape, shape: [0, 0, features]}
      - {name: out, type: linear, out_features: features, bias: true}
  encoder:
    ops:
      - {name: norm1, type: layernorm, epsilon: 1.0e-6}
      - {name: attention, type: attention}
      - {name: add1, type: add, inputs: [attention, x]}
      - {name: norm2, type: layernorm, epsilon: 1.0e-6}
      - {name: up, type: linear, out_features: 4 * features, bias: true}
      - {name: gelu, type: gelu}
      - {name: down, type: linear, out_features: features, bias: true}
      - {name: add2, type: add, inputs: [down, add1]}
ops:
  - {name: project, type: conv, out_channels: features, kernel: patch, stride: patch, bias: true}
  - {name: merge, type: reshape, shape: [0, features, patches]}
  - {name: tokens, type: transpose, perm: [0, 2, 1]}
  - {name: prepend, type: concat, inputs: [class_token, tokens], axis: 1}
  - {name: embed, type: add, inputs: [prepend, positions]}
  - {name: layer, type: encoder, repeat: layers}
  - {name: first_token, type: slice, axis: 1, size: 1}
  - {name: flatten, type: flatten}
  - {name: norm, type: layernorm, epsilon: 1.0e-6}
  - {name: head, type: linear, out_features: classes, bias: true}
