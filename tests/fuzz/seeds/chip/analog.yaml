version: 1
extends: edge
clock: 1.2 GHz
technology: {node: 28 nm, vdd: 900 mV}
ddr: {channels: 4, address_mapping: [row, bank, group, column, channel], timing: {rcd: 40}}
sram.size: 1.5 MB
core: {input_buffer: none, accumulator: {size: 4 KiB}}
macro: {kind: rram, adc_bits: 6, rows_active: 32, bits_per_cell: 2}
