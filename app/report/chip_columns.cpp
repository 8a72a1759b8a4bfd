#include "app/report/chip_columns.h"

#include "arch/spec/core_kinds.h"

namespace cimsim {

void add_chip_in_brief(Row& row, const Chip& chip) {
  const Arch& arch = chip.arch();
  row.add("chip_clock_mhz", arch.clock.value() / 1e6, "The chip's `clock`");
  row.add("chip_vdd_v", arch.technology.vdd.value(), "Its `technology.vdd`");
  row.add("chip_cores", CoreKinds(arch).cores(), "Its cores, of all kinds");
  row.add("chip_sram_bytes", arch.sram.size, "Its shared SRAM");
}

}  // namespace cimsim
