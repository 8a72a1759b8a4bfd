# ResNet-50's DDR traffic against SRAM size, unfused, naively fused and searched.
version: 1
workload: resnet50
arch: edge
objective: ddr
vary:
  sram.size: 128KiB..16MiB:x2
  fusion: [none, naive, auto]
pareto: [min:sram_size_bytes, min:ddr_total_bytes]
best: min:ddr_total_bytes
