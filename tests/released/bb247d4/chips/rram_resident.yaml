version: 1
name: rram_resident
clock: 200 MHz
launch_overhead: 100 cycles
technology:
  node: 22 nm
  vdd: 0.8 V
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
  energy:
    activate: 1.461 nJ
    read_burst: 1.312 nJ
    write_burst: 1.212 nJ
    refresh: 89.4 nJ
    active_background: 47.4 mW
    idle_background: 34.3 mW
    io_per_bit: 1.25 pJ
dma:
  ports: 2
  queue_depth: 8
  chunk: 2 KiB
sram:
  size: 8 MiB
  banks: 64
  width: 64 B
  device: low-standby
  eviction: lru
noc:
  topology: mesh
  width: 64 B
  hop_latency: 2 cycles
core:
  count: 96
  macros: 16
  input_buffer: 16 KiB
  vector_lanes: 64
  accumulator:
    size: 32 KiB
    bits: 32
macro:
  kind: rram
  rows: 256
  cols: 512
  weight_sets: 1
  bits_per_cell: 2
  rows_active: 64
  input_bits_per_cycle: 1
  write_width: 32 B
  pipeline_stages: 2
  adc_bits: 8
  adc_count: 64
  columns_per_conversion: 1
  steps_per_conversion: 1
  input_encoding: bit-serial
  signed_weights: twos-complement
  input_activity: 0.5
  weight_sparsity: 0
  endurance: auto
  cycle_energy: auto
  area: auto
  cycle_time: auto
  write_time: auto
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
  sram_read: auto
  sram_write: auto
  noc_hop: auto
area:
  macro_cells: auto
  macro_drivers: auto
  macro_adc: auto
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
