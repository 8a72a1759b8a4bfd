version: 1
name: edge
clock: 500 MHz
launch_overhead: 100 cycles
run_overhead: 0 ns
technology:
  node: 22 nm
  vdd: 0.8 V
  temperature: 57 C
ddr:
  preset: lpddr4x-4266
  channels: 2
  clock_period: 468.75 ps
  burst: 32 B
  burst_cycles: 8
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
    cl: 36 cycles
    cwl: 18 cycles
    rcd: 39 cycles
    rp: 39 cycles
    ras: 90 cycles
    ccd_s: 8 cycles
    ccd_l: 8 cycles
    rrd_s: 22 cycles
    rrd_l: 22 cycles
    faw: 86 cycles
    wtr_s: 22 cycles
    wtr_l: 22 cycles
    wr: 39 cycles
    rtp: 17 cycles
    rtrs: 8 cycles
    ppd: 4 cycles
    rfc: 812 cycles
    refi: 8341 cycles
    rfc_pb: 406 cycles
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
  size: 256 KiB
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
  count: 4
  macros: 4
  input_buffer: 8 KiB
  vector_lanes: 32
  accumulator:
    size: 16 KiB
    bits: 32
  local_sram:
    size: none
    banks: 2
    width: 32 B
macro:
  kind: sram-digital
  rows: 128
  cols: 256
  weight_sets: 4
  bits_per_cell: 1
  rows_active: 128
  input_bits_per_cycle: 1
  write_width: 32 B
  pipeline_stages: 3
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
