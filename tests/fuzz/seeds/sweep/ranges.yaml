version: 1
workload: resnet18
set: {ddr.channels: 4}
param: {size: 3}
input: {x: 1x3x8x8}
vary:
  sram: {size: 128KiB..2MiB:x2}
  technology.vdd: 0.6V..1V:100mV
  macro.rows: [64, 128]
  macro.rows_active: 64,128
  fusion: [none, auto]
  batch: 1..4
together: [macro.rows, macro.rows_active]
sample: 4
seed: 2
require: [area_mm2 <= 10, meets_fps == true, fusion != none]
pareto: [min:area_mm2, max:system_tops_per_w]
best: min:energy_uj
