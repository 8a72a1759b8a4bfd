version: 1
name: server
clock: 1 GHz
launch_overhead: 100 cycles
technology:
  node: 7 nm
  vdd: 0.8 V
ddr:
  preset: hbm2
  channels: 8
  clock_period: 1 ns
  burst: 64 B
  burst_cycles: 2
  bank_groups: 4
  banks_per_group: 4
  rows: 32768
  row_size: 2 KiB
  address_mapping: [channel, column, group, bank, row]
  dual_command: true
  read_queue: 32
  write_queue: 32
  bank_queue: 8
  interface_area: 1.5 mm2
  timing:
    cl: 14 cycles
    cwl: 4 cycles
    rcd: 14 cycles
    rp: 14 cycles
    ras: 34 cycles
    ccd_s: 1 cycles
    ccd_l: 2 cycles
    rrd_s: 4 cycles
    rrd_l: 6 cycles
    faw: 30 cycles
    wtr_s: 6 cycles
    wtr_l: 8 cycles
    wr: 16 cycles
    rtp: 5 cycles
    rtrs: 2 cycles
    ppd: 1 cycles
    rfc: 260 cycles
    refi: 3900 cycles
  energy:
    activate: 828 pJ
    read_burst: 804 pJ
    write_burst: 1.068 nJ
    refresh: 60840 pJ
    active_background: 66 mW
    idle_background: 48 mW
    io_per_bit: 1.9 pJ
dma:
  ports: 4
  queue_depth: 64
  chunk: 4 KiB
sram:
  size: 8 MiB
  banks: 32
  width: 64 B
  device: low-standby
  eviction: lru
noc:
  topology: mesh
  width: 128 B
  hop_latency: 2 cycles
core:
  count: 16
  macros: 4
  input_buffer: 64 KiB
  vector_lanes: 128
  accumulator:
    size: 128 KiB
    bits: 32
macro:
  kind: sram-digital
  rows: 256
  cols: 512
  weight_sets: 8
  bits_per_cell: 1
  rows_active: 256
  input_bits_per_cycle: 1
  write_width: 128 B
  pipeline_stages: 2
  input_encoding: bit-serial
  input_activity: 0.5
  weight_sparsity: 0
  cycle_energy: auto
  area: auto
  cycle_time: auto
  factors:
    drivers: 1
    cells: 1
    readout: 1
    area: 1
    cycle_time: 1
energy:
  row_drive: auto
  cell_operation: auto
  adder_tree: auto
  column_sum: auto
  shift_add: auto
  macro_control: auto
  cell_write: auto
  vector_operation: auto
  accumulation: auto
  accumulator_access: auto
  input_buffer_read: auto
  input_buffer_write: auto
  sram_read: auto
  sram_write: auto
  noc_hop: auto
area:
  macro_cells: auto
  macro_drivers: auto
  macro_adder_tree: auto
  macro_shift_add: auto
  macro_write: auto
  input_buffer: auto
  accumulator: auto
  vector_unit: auto
  sram: auto
  noc: auto
leakage:
  macro: auto
  core: auto
  sram: auto
  noc: auto
