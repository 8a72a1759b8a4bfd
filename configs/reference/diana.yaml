# DIANA (Ueyoshi et al., ISSCC 2022): a digital and an analog core around one L1.
# The sizes are those that KU Leuven's Stream and MATCH give it. Its 512 KiB L2 takes the DDR's place.
version: 1
name: diana
clock: 260 MHz
technology: {node: 22 nm, vdd: 0.8 V}  # the supply is assumed
ddr:
  preset: port
  rate: 4.16 GB/s  # 16 bytes a cycle
  latency: 7.7 ns  # two cycles; assumed
sram: {size: 256 KiB, banks: 2, width: 64 B}
noc: {topology: mesh, width: 64 B}
core: {count: 1, macros: 1, vector_lanes: 64}
cores:
  digital:  # 16 x 16 multipliers, with 64 KiB for weights
    local_sram: {size: 64 KiB}
    macro: {kind: mac-array, rows: 16, cols: 128, weight_sets: 2, write_width: 16 B}
  analog:  # 1152 x 512 ternary weights of two cells each, 7-bit inputs and 6-bit ADCs
    macro:
      kind: sram-analog
      rows: 1152
      cols: 1024
      input_bits_per_cycle: 7
      columns_per_conversion: 2
      adc_bits: 6
      cycle_time: 17.6 ns
