# Area against TOPS/W for chips of up to 10 mm2 that run ResNet-18 at 30 frames a second.
version: 1
workload: resnet18
arch: edge
vary:
  core.count: [1, 2, 4, 8]
  core.macros: [2, 4, 8]
  sram.size: 128KiB..2MiB:x2
require: [area_mm2 <= 10, inferences_per_s >= 30]
pareto: [min:area_mm2, max:system_tops_per_w]
