#pragma once

#include <bit>
#include <cstdint>

#include "common/arithmetic.h"

namespace cimsim {

/// The next of 1, 2, 3, 4, 6, 8, 12, ... with 2 rungs to a doubling, of 1 to 8, 10, 12, 14, 16,
/// 20, ... with 4, or of the powers of two with 1.
inline Count next_rung(Count rung, Count rungs_per_doubling) {
  const auto octave = static_cast<Count>(std::bit_floor(static_cast<std::uint64_t>(rung)));
  return rung + std::max<Count>(octave / rungs_per_doubling, 1);
}

/// The next rung, but `top` where the ladder would step over it.
inline Count next_rung(Count rung, Count rungs_per_doubling, Count top) {
  const Count next = next_rung(rung, rungs_per_doubling);
  return rung < top ? std::min(next, top) : next;
}

}  // namespace cimsim
