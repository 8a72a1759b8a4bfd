# RRAM cores beside digital ones: 48 MiB of weights stay in the first, and attention runs on the others.
version: 1
name: hybrid
clock: 200 MHz
technology: {node: 22 nm, vdd: 0.8 V}
ddr: {preset: lpddr4x-4266, channels: 2}
dma: {ports: 2}
sram: {size: 8 MiB, banks: 64, width: 64 B}
noc: {topology: mesh, width: 64 B}
core:
  input_buffer: 16 KiB
  accumulator: {size: 32 KiB, bits: 32}
  vector_lanes: 64
cores:
  static:  # those of rram_resident
    count: 96
    macros: 16
    macro:
      kind: rram
      rows: 256
      cols: 512
      weight_sets: 1
      bits_per_cell: 2
      rows_active: 64
      adc_bits: 8
      adc_count: 64
      pipeline_stages: 2
  dynamic:  # with the macros of edge
    count: 4
    macros: 4
    macro: {kind: sram-digital, rows: 128, cols: 256, weight_sets: 4, pipeline_stages: 3}
