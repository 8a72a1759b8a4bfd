# An RRAM chip that holds all of ResNet-50, with room for copies: 48 MiB of weights in 1,536 macros.
version: 1
name: rram_resident
clock: 200 MHz
technology: {node: 22 nm, vdd: 0.8 V}
ddr: {preset: lpddr4x-4266, channels: 2}
dma: {ports: 2}
sram: {size: 8 MiB, banks: 64, width: 64 B}
noc: {topology: mesh, width: 64 B}
core:
  count: 96
  macros: 16
  input_buffer: 16 KiB
  accumulator: {size: 32 KiB, bits: 32}
  vector_lanes: 64
macro:
  kind: rram
  rows: 256
  cols: 512
  weight_sets: 1
  bits_per_cell: 2
  rows_active: 64  # 64 cells of up to 3 sum to 192, which 8 bits convert without loss
  adc_bits: 8
  adc_count: 64
  write_width: 32 B
  pipeline_stages: 2
