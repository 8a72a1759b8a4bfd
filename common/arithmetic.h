#pragma once

#include "common/error.h"
#include "common/units.h"

namespace cimsim {

/// Rounds towards minus infinity. The divisor is positive.
constexpr Count floor_div(Count a, Count divisor) {
  return a >= 0 ? a / divisor : -((divisor - 1 - a) / divisor);
}

/// Rounds towards plus infinity. The divisor is positive.
constexpr Count ceil_div(Count a, Count divisor) { return -floor_div(-a, divisor); }

constexpr Count round_up(Count a, Count multiple) { return ceil_div(a, multiple) * multiple; }

/// ⌊a × numerator / denominator⌋ for non-negative numbers, exact even if the product is too wide.
constexpr Count scale(Count a, Count numerator, Count denominator) {
  Count product = 0;
  if (!__builtin_mul_overflow(a, numerator, &product)) return product / denominator;
  __extension__ using Wide = __int128;
  return static_cast<Count>(static_cast<Wide>(a) * numerator / denominator);
}

/// Thrown by checked arithmetic. Readers catch it to add the place.
class OverflowError : public InputError {
 public:
  OverflowError() : InputError("a size or count exceeds 64 bits; use smaller dimensions") {}
};

inline Count checked_add(Count a, Count b) {
  Count sum = 0;
  if (__builtin_add_overflow(a, b, &sum)) throw OverflowError();
  return sum;
}

inline Count checked_mul(Count a, Count b) {
  Count product = 0;
  if (__builtin_mul_overflow(a, b, &product)) throw OverflowError();
  return product;
}

}  // namespace cimsim
