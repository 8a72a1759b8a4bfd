version: 1
name: single_macro
clock: 266 MHz
launch_overhead: 100 cycles
run_overhead: 0 ns
technology:
  node: 28 nm
  vdd: 0.9 V
  temperature: 57 C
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
  idle_state: self-refresh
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
    rfc_pb: none
    xp: 17 cycles
    xsr: 828 cycles
  energy:
    activate: 1.205 nJ
    read_burst: 1.348 nJ
    write_burst: 990 pJ
    refresh: 30.4 nJ
    active_background: 37.05 mW
    idle_background: 33.3 mW
    power_down: 5.9 mW
    self_refresh: 1.2 mW
    io_per_bit: 960 fJ
  other_traffic:
    rate: none
    read_share: 0.5
    priority: high
    trace: none
    period: auto
    chunk: 2 KiB
    queue_depth: 256
dma:
  ports: 1
  queue_depth: 8
  chunk: 2 KiB
sram:
  size: 32 KiB
  banks: 8
  width: 32 B
  device: low-standby
  vdd: auto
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
  local_sram:
    size: none
    banks: 2
    width: 32 B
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
  structured_sparsity: none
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
  local_sram_read: auto
  local_sram_write: auto
  sram_read: auto
  sram_write: auto
  noc_hop: auto
  core_clock: auto
  core_control: auto
  clock_tree: auto
  sequencer: auto
  dma: auto
  ddr_phy: auto
  wake: auto
area:
  macro_cells: auto
  macro_drivers: auto
  macro_adder_tree: auto
  macro_shift_add: auto
  macro_write: auto
  input_buffer: auto
  accumulator: auto
  vector_unit: auto
  local_sram: auto
  sram: auto
  noc: auto
  core_control: auto
  sequencer: auto
  dma: auto
  ddr_queues: auto
  power_switches: auto
  floorplan: auto
  pads: auto
  fixed: auto
leakage:
  macro: auto
  core: auto
  sram: auto
  noc: auto
  control: auto
power:
  ddr_phy: auto
  fixed: auto
  wake_time: auto
  gating: false
  clock_gating: true
