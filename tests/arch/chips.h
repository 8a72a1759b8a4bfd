#pragma once

#include <string>
#include <vector>

#include "arch/cost/chip.h"
#include "arch/file/hardware_file.h"

namespace cimsim::testing {

using Overrides = std::vector<std::string>;

inline Chip edge(const Overrides& overrides = {}) { return Chip(load_arch("edge", overrides)); }

/// Slow enough for any macro, so that cycles are whole.
inline Chip slow(const std::string& kind, Overrides overrides = {}) {
  overrides.insert(overrides.begin(), {"macro.kind=" + kind, "clock=1MHz"});
  return edge(overrides);
}

inline BlockUse block(Count rows, Count outputs, Count activation_bits = 8, Count weight_bits = 8) {
  return {rows, outputs, rows * outputs, activation_bits, weight_bits};
}

}  // namespace cimsim::testing
