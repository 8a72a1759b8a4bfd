#pragma once

#include <cstdint>

#include "mapper/plan/memories.h"

namespace cimsim {

/// Which of a stage's data lies in local SRAM. By default all of it is in the shared SRAM.
struct Locality {
  static constexpr int kMostOperands = 32;

  /// A bit for each operand in the local SRAM of the one core that runs the stage.
  std::uint32_t operands = 0;
  int result_kind = kSharedSram;  ///< else that of the core whose local SRAM takes the result
  Count result_hops = 0;          ///< to that core
  Bytes copy_room;                ///< in each core, for a copy of its part of the moving operand

  bool has(int operand) const {
    return operand < kMostOperands && (operands >> static_cast<unsigned>(operand) & 1U) != 0;
  }
  void add(int operand) { operands |= 1U << static_cast<unsigned>(operand); }
  friend bool operator==(const Locality&, const Locality&) = default;
};

}  // namespace cimsim
