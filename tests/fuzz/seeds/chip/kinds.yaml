version: 1
ddr: {preset: port, rate: 2 GB/s, latency: 100 ns}
cores:
  static: {count: 3, macro: {kind: rram, adc_bits: 6}}
  plain: {count: 1, local_sram: {size: 8 KiB}, macro: {kind: mac-array, rows: 16, cols: 128}}
