# A camera that detects objects and upscales at 30 fps, beside 6 GB/s of its image processor.
version: 1
arch: edge
set:
  ddr.other_traffic: {rate: 6 GB/s, read_share: 0.7}
tasks:
  - {name: detect, workload: yolov8n, fps: 30, deadline: 20 ms, priority: 1}
  - {name: upscale, workload: fsrcnn, fps: 30}
