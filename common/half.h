#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

namespace cimsim {

/// The value of IEEE 754's 16-bit format.
inline double decode_half(std::uint64_t bits) {
  const auto exponent = static_cast<int>((bits >> 10U) & 31U);
  const auto fraction = static_cast<double>(bits & 1023U);
  double size = std::ldexp(fraction + 1024, exponent - 25);
  if (exponent == 0) size = std::ldexp(fraction, -24);
  if (exponent == 31) size = fraction == 0 ? std::numeric_limits<double>::infinity() : std::nan("");
  return (bits & 0x8000U) != 0 ? -size : size;
}

}  // namespace cimsim
