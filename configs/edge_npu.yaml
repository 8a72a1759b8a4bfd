# The edge chip with conventional MAC arrays of the same peak: 16 arrays of 32 x 16 multipliers.
version: 1
extends: edge
name: edge_npu
macro:
  kind: mac-array
  rows: 32
  cols: 128  # eight for each multiplier
  weight_sets: 2  # registers, so that the next weights enter while these compute
  pipeline_stages: 2
