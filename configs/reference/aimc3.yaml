# ISSCC 2023, paper 7.8 (ieeexplore.ieee.org/document/10067289), as zigzag-imc transcribes it:
# 8-bit inputs and weights. Only the macros describe the published chip, and they are blind.
version: 1
name: aimc3
clock: 364 MHz
technology: {node: 22 nm, vdd: 0.8 V}
core: {count: 1, macros: 8}
macro:
  kind: sram-analog
  rows: 64
  cols: 2048
  rows_active: 8
  adc_bits: 3
