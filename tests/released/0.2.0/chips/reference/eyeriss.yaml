version: 1
name: eyeriss
clock: 200 MHz
launch_overhead: 100 cycles
run_overhead: 0 ns
technology:
  node: 65 nm
  vdd: 1 V
  temperature: 57 C
ddr:
  preset: port
  rate: 1.6 GB/s
  latency: 50 ns
  interface_area: 1 mm2
  energy:
    io_per_bit: 1.25 pJ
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
  size: 108 KiB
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
  macros: 2
  input_buffer: 4032 B
  vector_lanes: 32
  accumulator:
    size: 8064 B
    bits: 16
  local_sram:
    size: none
    banks: 2
    width: 32 B
macro:
  kind: mac-array
  rows: 12
  cols: 224
  weight_sets: 112
  write_width: 32 B
  pipeline_stages: 1
  input_activity: 0.5
  weight_sparsity: 0
  structured_sparsity: none
  cycle_energy: auto
  area: auto
  cycle_time: 5 ns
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
  fixed: auto
  wake_time: auto
  gating: false
  clock_gating: true
