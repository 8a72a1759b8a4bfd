# ISSCC 2023, paper 7.2 (ieeexplore.ieee.org/document/10067260), as zigzag-imc transcribes it:
# 8-bit inputs and weights. Only the macros describe the published chip, and they are blind.
version: 1
name: dimc3
clock: 182 MHz
technology: {node: 28 nm, vdd: 0.9 V}
core: {count: 1, macros: 8}
macro:
  kind: sram-digital
  rows: 128
  cols: 64
  weight_sets: 8
  input_bits_per_cycle: 2
