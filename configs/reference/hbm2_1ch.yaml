# One 128-bit channel of HBM2 as DRAMsim3 models it. See docs/validation/ddr.md.
version: 1
name: hbm2_1ch
ddr:
  preset: hbm2
  channels: 1
  clock_period: 1 ns
  burst: 64 B
  burst_cycles: 2
  bank_groups: 4
  banks_per_group: 4
  rows: 32768
  row_size: 2 KiB
  address_mapping: [column, channel, bank, group, row]
  dual_command: true
  read_queue: 32
  write_queue: 32
  bank_queue: 8
  timing: {cl: 14, cwl: 4, rcd: 14, rp: 14, ras: 34, ccd_s: 1, ccd_l: 2, rrd_s: 4, rrd_l: 6,
           faw: 30, wtr_s: 6, wtr_l: 8, wr: 16, rtp: 5, rtrs: 2, ppd: 1, rfc: 260, refi: 3900}
  energy: {activate: 828 pJ, read_burst: 804 pJ, write_burst: 1068 pJ, refresh: 60840 pJ,
           active_background: 66 mW, idle_background: 48 mW}
