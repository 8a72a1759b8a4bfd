version: 1
arch: ../chips/edge.yaml
set: {ddr.other_traffic: {rate: 1 GB/s, read_share: 0.7}}
tasks:
  - {name: first, workload: ../workloads/layer_table.yaml, fps: 2000, deadline: 400 us, priority: 1}
  - {name: second, workload: ../workloads/rewritten.yaml, fps: 1000, fusion: none}
