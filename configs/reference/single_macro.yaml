# The chip of ZigZag's digital compute-in-memory example: one macro of 128 x 128 eight-bit weights,
# one SRAM for activations and 16-bit partial sums, and no other buffer.
version: 1
name: single_macro
clock: 266 MHz
technology: {node: 28 nm, vdd: 0.9 V}
# ZigZag's DDR moves 8 bytes in each cycle of the chip and has no timing. This one has the same
# peak, 2.128 GB/s, and LPDDR4X's delays in cycles of 266 MHz.
ddr:
  preset: lpddr4x-4266
  channels: 1
  clock_period: 3.7594 ns
  burst: 32 B
  burst_cycles: 4
  timing: {cl: 5, cwl: 3, rcd: 5, rp: 5, ras: 12, ccd_s: 4, ccd_l: 4, rrd_s: 3, rrd_l: 3, faw: 11,
           wtr_s: 3, wtr_l: 3, wr: 5, rtp: 3, rtrs: 1, ppd: 1, rfc: 102, refi: 1040}
sram: {size: 32 KiB}
core:
  count: 1
  macros: 1
  input_buffer: none
  accumulator: {size: none, bits: 16}
macro:
  kind: sram-digital
  rows: 128
  cols: 1024
  weight_sets: 1
  input_bits_per_cycle: 1
  pipeline_stages: 2
