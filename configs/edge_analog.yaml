# The edge chip with charge-domain SRAM macros. Eight bits convert a sum of 128 rows without loss.
version: 1
extends: edge
name: edge_analog
macro:
  kind: sram-analog
  adc_bits: 8
