#include "driver/chip_timing.h"

#include "arch/file/hardware_file.h"

namespace cimsim {
namespace {

std::string settings_without_prices(Arch arch) {
  const auto clear = [](auto& kind) {
    kind.overrides = {};
    kind.macro.factors = {};
  };
  clear(arch);
  for (CoreKind& kind : arch.named_kinds) clear(kind);
  arch.technology = {};
  arch.power = {};
  arch.ddr.energy = {};
  arch.sram.device = {};
  arch.sram.vdd = {};
  arch.sram.size = {};
  return arch_to_yaml(arch);
}

}  // namespace

ChipTiming::ChipTiming(const Chip& chip)
    : settings(settings_without_prices(chip.arch())), sram_bytes(chip.arch().sram.size.value()) {
  macros.reserve(chip.cores().size());
  for (const CoreModel& core : chip.cores()) {
    macros.push_back(
        {core.macro_clock() < chip.arch().clock ? core.cost(Cost::macro_cycle_time) : 0,
         core.macro().converts_beside_array ? core.cost(Cost::macro_adc_time) : 0,
         core.write_time({1, 1, 1, 8, 8}).value()});
  }
}

}  // namespace cimsim
