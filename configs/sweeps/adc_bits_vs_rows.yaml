# ADC bits against rows in an analog macro, keeping only lossless conversions.
version: 1
workload: resnet18
arch: edge_analog
vary:
  macro.adc_bits: 4..9
  macro.rows: 32..256:x2
  macro.rows_active: 32..256:x2
together: [macro.rows, macro.rows_active]
require: [adc_bits_lost == 0]
pareto: [min:area_mm2, max:system_tops_per_w]
