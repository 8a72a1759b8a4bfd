# ddr4_3200 with each row at consecutive addresses, so that a run stays in one bank group.
version: 1
name: ddr4_3200_rowlinear
extends: ddr4_3200.yaml
ddr: {address_mapping: [column, channel, group, bank, row]}
