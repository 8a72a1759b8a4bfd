version: 1
extends: edge.yaml
sram: {size: 1024KiB}
core: {count: 2}
ddr: {preset: hbm2, channels: 1}
