# A small digital chip: 256 KiB of weights in macros, 8.2 TOPS at 8 bits, 17 GB/s of DDR.
version: 1
name: edge
clock: 500 MHz
technology: {node: 22 nm, vdd: 0.8 V}
ddr: {preset: lpddr4x-4266, channels: 2}
sram:
  size: 256 KiB
  banks: 8
  width: 32 B
  device: low-standby
  eviction: lru
noc: {topology: mesh, width: 32 B}
core:
  count: 4
  macros: 4
  input_buffer: 8 KiB
  accumulator: {size: 16 KiB, bits: 32}
  vector_lanes: 32
macro:
  kind: sram-digital
  rows: 128  # all are active at once, also when this is overridden
  cols: 256
  weight_sets: 4
  bits_per_cell: 1
  input_bits_per_cycle: 1
  write_width: 32 B
  pipeline_stages: 3
