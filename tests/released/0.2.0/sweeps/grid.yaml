version: 1
workload: ../workloads/layer_table.yaml
arch: ../chips/edge.yaml
set: {ddr.channels: 4}
vary:
  sram.size: 64KiB..256KiB:x2
  macro.rows: [64, 128]
  macro.rows_active: [64, 128]
together: [macro.rows, macro.rows_active]
require: [macro_rows >= 128]
pareto: [min:sram_size_bytes, max:macro_rows]
best: min:sram_size_bytes
groups: true
