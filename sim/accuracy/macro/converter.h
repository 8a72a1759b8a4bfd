#pragma once

#include <cstdint>
#include <optional>

namespace cimsim {

/// An ADC. A sum has the code round(sum × codes / span), held from `lowest` to `highest`.
struct Converter {
  double codes = 1;
  double span = 1;
  double lowest = 0;
  double highest = 0;  ///< zero if there is no ADC, and sums stay as they are
  /// codes / span in units of 2^−15, if whole sums can be converted and added up in 16 bits.
  std::optional<std::int32_t> fixed_factor;
};

inline constexpr std::int32_t kFixedOne = 1 << 15;

/// Looks for a factor that gives every whole sum up to `largest_sum` its right code. `places` is
/// the sum of the sizes of the steps' places.
void find_fixed_factor(Converter& adc, double largest_sum, double places);

}  // namespace cimsim
