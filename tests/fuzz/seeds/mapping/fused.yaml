version: 1
unlisted: search
prefetch: false
on_chip: [p]
groups:
  - ops: [c1, b1, c2, sum, act]
    tile: {h: 14, w: 14}
    halos: keep
    cores: pipelined
    weights: {c1: macros, c2: sram}
  - {ops: [p]}
  - {ops: [fc], tile: {reduction: 8}, channel_loop: outer, double_buffer: true, weights: ddr}
