version: 1
name: single_macro
clock: 266 MHz
launch_overhead: 100 cycles
technology:
  node: 28 nm
  vdd: 0.9 V
ddr:
  preset: lpddr4x-4266
  channels: 1
  clock_period: 3.7594 ns
  burst: 32 B
  burst_cycles: 4
  bank_groups: 1
  banks_per_group: 8
  rows: 131072
  row_size: 2 KiB
  address_mapping: [channel, group, column, bank, row]
  dual_command: false
  read_queue: 32
  write_queue: 32
  bank_queue: 8
  interface_area: 1 mm2
  timing:
    cl: 5 cycles
    cwl: 3 cycles
    rcd: 5 cycles
    rp: 5 cycles
    ras: 12 cycles
    ccd_s: 4 cycles
    ccd_l: 4 cycles
    rrd_s: 3 cycles
    rrd_l: 3 cycles
    faw: 11 cycles
    wtr_s: 3 cycles
    wtr_l: 3 cycles
    wr: 5 cycles
    rtp: 3 cycles
    rtrs: 1 cycles
    ppd: 1 cycles
    rfc: 102 cycles
    refi: 1040 cycles
  energy:
    activate: 1.461 nJ
    read_burst: 1.312 nJ
    write_burst: 1.212 nJ
    refresh: 89.4 nJ
    active_background: 47.4 mW
    idle_background: 34.3 mW
    io_per_bit: 1.25 pJ
dma:
  ports: 1
  queue_depth: 8
  chunk: 2 KiB
sram:
  size: 32 KiB
  banks: 8
  width: 32 B
  device: low-standby
  eviction: lru
noc:
  topology: mesh
  width: 32 B
  hop_latency: 2 cycles
core:
  count: 1
  macros: 1
  input_buffer: none
  vector_lanes: 32
  accumulator:
    size: none
    bits: 16
macro:
  kind: sram-digital
  rows: 128
  cols: 1024
  weight_sets: 1
  bits_per_cell: 1
  rows_active: 128
  input_bits_per_cycle: 1
  write_width: 32 B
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
