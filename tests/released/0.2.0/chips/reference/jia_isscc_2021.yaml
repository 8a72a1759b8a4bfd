version: 1
name: jia_isscc_2021
clock: 200 MHz
launch_overhead: 100 cycles
run_overhead: 0 ns
technology:
  node: 16 nm
  vdd: 0.8 V
  temperature: 57 C
ddr:
  preset: port
  rate: 3.2 GB/s
  latency: 10 ns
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
  size: 1 MiB
  banks: 16
  width: 16 B
  device: low-standby
  vdd: auto
  eviction: lru
noc:
  topology: mesh
  width: 16 B
  hop_latency: 2 cycles
core:
  count: 16
  macros: 1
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
  kind: sram-analog
  rows: 1152
  cols: 256
  weight_sets: 1
  bits_per_cell: 1
  rows_active: 1152
  input_bits_per_cycle: 1
  write_width: 32 B
  pipeline_stages: 1
  adc_bits: 8
  adc_range: full
  adc_count: 256
  columns_per_conversion: 1
  steps_per_conversion: 1
  input_encoding: bit-serial
  signed_weights: twos-complement
  input_activity: 0.5
  weight_sparsity: 0
  on_off_ratio: infinite
  programming_error:
    model: auto
    sigma: auto
  read_noise:
    model: auto
    sigma: auto
  stuck_cells:
    low: 0
    high: 0
  cycle_energy: auto
  area: auto
  cycle_time: 50 ns
  adc_time: auto
  factors:
    drivers: 1
    cells: 1
    readout: 1
    area: 1
    cycle_time: 1
energy:
  row_drive: auto
  cell_operation: auto
  adc_conversion: auto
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
  macro_adc: auto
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
