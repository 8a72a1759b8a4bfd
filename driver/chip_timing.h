#pragma once

#include <string>
#include <vector>

#include "arch/cost/chip.h"

namespace cimsim {

/// All of a chip but its prices. A plan has the same commands and counts on chips with equal ones.
struct ChipTiming {
  /// What the mapper sees of the circuits of one kind of core, which the voltage can slow down.
  struct MacroTimes {
    double cycle = 0;  ///< zero if the macro keeps up with the chip's clock
    double conversion = 0;
    Count write = 0;

    friend auto operator<=>(const MacroTimes&, const MacroTimes&) = default;
  };

  explicit ChipTiming(const Chip& chip);

  /// Whether only the shared SRAM's size differs, if anything.
  bool places_like(const ChipTiming& other) const {
    return settings == other.settings && macros == other.macros;
  }
  friend auto operator<=>(const ChipTiming&, const ChipTiming&) = default;

  /// The hardware file, without the keys that are known to set only prices, or the members below.
  /// So a new key keeps chips apart until it is added to those.
  std::string settings;
  std::vector<MacroTimes> macros;
  Count sram_bytes;
};

}  // namespace cimsim
