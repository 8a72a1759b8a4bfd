#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "common/arithmetic.h"

namespace cimsim {

// A ladder is the counts that a search tries where trying every count would take too long. Its
// steps widen as the counts grow:
//
//   1 rung for each doubling:  1, 2, 4, 8, 16, ...
//   2 rungs:                   1, 2, 3, 4, 6, 8, 12, 16, ...
//   4 rungs:                   1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20, ...

inline Count next_rung(Count count, Count rungs_per_doubling) {
  const auto octave = static_cast<Count>(std::bit_floor(static_cast<std::uint64_t>(count)));
  return count + std::max<Count>(octave / rungs_per_doubling, 1);
}

/// The next rung, but `top` where the ladder would step over it.
inline Count next_rung(Count count, Count rungs_per_doubling, Count top) {
  const Count next = next_rung(count, rungs_per_doubling);
  return count < top ? std::min(next, top) : next;
}

}  // namespace cimsim
