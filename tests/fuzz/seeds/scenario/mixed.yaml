version: 1
name: mixed
arch: hybrid
set: {sram.size: 4 MiB, cores: {dynamic: {count: 8}}}
duration: 100 ms
tasks:
  - {name: wake, workload: ds_cnn, fps: 100, deadline: 2 ms, priority: 2, warm: yes}
  - {workload: fsrcnn, fps: 29.97, fusion: none, param: {height: 90}, weight_bits: 4}
  - {name: own, workload: resnet18, cores: {static: 25%, dynamic: 2}, sram: 1 MiB, param: [size=64]}
