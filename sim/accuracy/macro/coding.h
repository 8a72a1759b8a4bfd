#pragma once

#include <algorithm>
#include <cmath>

#include "common/units.h"

namespace cimsim {

/// The real numbers step × low to step × high.
struct Grid {
  double step = 1;  ///< zero for an operand that is all zeros
  Count low = 0;
  Count high = 0;
  bool is_binary = false;  ///< only −1 and 1 occur

  /// Halves go to the even neighbour.
  double steps_in(double x) const {
    if (is_binary) return x < 0 ? -1 : 1;
    // Adding this rounds away the fraction, and is quicker than a call of nearbyint.
    constexpr double kRounder = 0x1.8p52;
    const double steps = x / step;
    return std::isnan(steps) ? 0 : steps + kRounder - kRounder;
  }
  Count nearest(double x) const {
    return static_cast<Count>(
        std::clamp(steps_in(x), static_cast<double>(low), static_cast<double>(high)));
  }
};

/// From −`largest` to `largest`, with zero in the middle.
Grid symmetric_grid(double largest, Count bits);

/// How integers become the digits that rows are driven with, or that cells hold. The integer q has
/// the code (q + shift) / unit, where its operand chooses the shift.
struct Coding {
  enum class Form { natural, twos_complement, sign_magnitude };

  Form form = Form::natural;
  Count bits = 8;  ///< without a sign that is kept apart
  Count unit = 1;

  /// The bits that the digits are cut from.
  std::uint32_t pattern(Count code) const {
    const Count kept = form == Form::sign_magnitude ? std::abs(code) : code;
    return static_cast<std::uint32_t>(kept & ((Count{1} << bits) - 1));
  }
  /// What a digit that starts at this bit counts.
  double place(Count first_bit) const {
    const bool is_sign = form == Form::twos_complement && first_bit == bits - 1;
    return std::ldexp(static_cast<double>(is_sign ? -unit : unit), static_cast<int>(first_bit));
  }
  /// The shift nearest to the usual one with which all of `low` to `high` have a code.
  Count shift_for(Count low, Count high) const;

  friend bool operator==(const Coding&, const Coding&) = default;
};

/// For signed integers on wires or cells that have no sign, `width` bits of which meet in one sum.
/// Two's complement needs a sum for its sign bit alone. Otherwise half the range is added.
Coding unipolar_coding(Count bits, Count width, bool prefers_twos_complement);

}  // namespace cimsim
