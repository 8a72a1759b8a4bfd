version: 1
workload: ../workloads/sources/blocks.yaml
arch: ../chips/edge.yaml
param: {width: 8, classes: 10}
vary:
  param.size: 32..64:16
  technology.vdd: 0.7V..0.9V:100mV
  fusion: [none, pattern]
  batch: 1..2
sample: 4
seed: 2
