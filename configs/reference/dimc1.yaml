# ISSCC 2022, paper 15.5 (ieeexplore.ieee.org/document/9731762), as zigzag-imc transcribes it:
# 8-bit inputs and weights. Only the macros describe the published chip, and they are blind.
version: 1
name: dimc1
clock: 195 MHz
technology: {node: 28 nm, vdd: 0.9 V}
core: {count: 1, macros: 64}
macro:
  kind: sram-digital
  rows: 32
  cols: 48
  input_bits_per_cycle: 2
