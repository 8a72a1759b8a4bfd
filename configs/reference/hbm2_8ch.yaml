# Eight channels of hbm2_1ch, which take turns every row.
version: 1
name: hbm2_8ch
extends: hbm2_1ch.yaml
ddr: {channels: 8}
