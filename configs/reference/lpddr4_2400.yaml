# DRAMsim3's LPDDR4-2400: a test case, not a real part. See docs/validation/ddr.md.
version: 1
name: lpddr4_2400
ddr:
  preset: lpddr4x-4266
  channels: 1
  clock_period: 0.83 ns
  burst: 128 B
  burst_cycles: 8
  bank_groups: 2
  banks_per_group: 4
  rows: 65536
  row_size: 8 KiB
  address_mapping: [column, channel, group, bank, row]
  dual_command: false
  read_queue: 32
  write_queue: 32
  bank_queue: 8
  timing: {cl: 17, cwl: 14, rcd: 15, rp: 15, ras: 32, ccd_s: 4, ccd_l: 6, rrd_s: 8, rrd_l: 8,
           faw: 32, wtr_s: 8, wtr_l: 16, wr: 30, rtp: 12, rtrs: 1, ppd: 2, rfc: 392, refi: 8660}
  energy: {activate: 6956.1 pJ, read_burst: 6246.9 pJ, write_burst: 5768.8 pJ,
           refresh: 363882.6 pJ, active_background: 225.6 mW, idle_background: 163.2 mW}
