# DDR4-3200 as DRAMsim3 models it: eight 8 Gb x8 chips. See docs/validation/ddr.md.
version: 1
name: ddr4_3200
ddr:
  preset: ddr4-3200
  channels: 1
  clock_period: 0.625 ns
  burst: 64 B
  burst_cycles: 4
  bank_groups: 4
  banks_per_group: 4
  rows: 65536
  row_size: 8 KiB
  address_mapping: [group, channel, column, bank, row]
  dual_command: false
  read_queue: 32
  write_queue: 32
  bank_queue: 8
  timing: {cl: 22, cwl: 16, rcd: 22, rp: 22, ras: 52, ccd_s: 4, ccd_l: 8, rrd_s: 4, rrd_l: 8,
           faw: 34, wtr_s: 4, wtr_l: 12, wr: 24, rtp: 12, rtrs: 1, ppd: 1, rfc: 560, refi: 12480}
  energy: {activate: 4200 pJ, read_burst: 2784 pJ, write_burst: 2352 pJ, refresh: 665280 pJ,
           active_background: 499.2 mW, idle_background: 355.2 mW}
