# A large digital chip: 8 MiB of weights in macros, 262 TOPS at 8 bits, 256 GB/s of HBM2.
version: 1
name: server
clock: 1 GHz
technology: {node: 7 nm, vdd: 0.8 V}
ddr: {preset: hbm2, channels: 8}
dma: {ports: 4, queue_depth: 64, chunk: 4 KiB}
sram: {size: 8 MiB, banks: 32, width: 64 B}
noc: {topology: mesh, width: 128 B}
core:
  count: 16
  macros: 4
  input_buffer: 64 KiB
  accumulator: {size: 128 KiB, bits: 32}
  vector_lanes: 128
macro:
  kind: sram-digital
  rows: 256
  cols: 512
  weight_sets: 8
  write_width: 128 B
  pipeline_stages: 2
