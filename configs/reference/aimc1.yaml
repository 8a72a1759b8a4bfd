# CICC 2021 (ieeexplore.ieee.org/document/9431575), as zigzag-imc transcribes it:
# 7-bit inputs and 2-bit weights. Only the macros describe the published chip, and they are blind.
version: 1
name: aimc1
clock: 22.5 MHz
technology: {node: 22 nm, vdd: 0.8 V}
core: {count: 1, macros: 1}
macro:
  kind: sram-analog
  rows: 1024
  cols: 1024
  input_bits_per_cycle: 7
  columns_per_conversion: 2
  adc_bits: 6
