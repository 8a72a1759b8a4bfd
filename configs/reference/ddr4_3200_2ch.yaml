# Two channels of ddr4_3200, which take turns every 256 bytes.
version: 1
name: ddr4_3200_2ch
extends: ddr4_3200.yaml
ddr: {channels: 2}
