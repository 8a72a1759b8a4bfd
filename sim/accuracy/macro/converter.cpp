#include "sim/accuracy/macro/converter.h"

#include <algorithm>
#include <cmath>

namespace cimsim {
namespace {

bool converts_rightly(const Converter& adc, std::int32_t factor, std::int32_t largest_sum) {
  for (std::int32_t sum = -largest_sum; sum <= largest_sum; ++sum) {
    const std::int32_t code = (sum * factor + kFixedOne / 2) >> 15;
    if (code != std::nearbyint(sum * adc.codes / adc.span)) return false;
  }
  return true;
}

}  // namespace

void find_fixed_factor(Converter& adc, double largest_sum, double places) {
  const double largest_code = std::min(adc.highest, std::ceil(largest_sum * adc.codes / adc.span));
  if (adc.highest == 0 || largest_sum > INT16_MAX || largest_code * places > INT16_MAX) return;
  const auto below = static_cast<std::int32_t>(adc.codes / adc.span * kFixedOne);
  for (std::int32_t factor = below; factor <= std::min(below + 1, kFixedOne); ++factor) {
    if (converts_rightly(adc, factor, static_cast<std::int32_t>(largest_sum)))
      adc.fixed_factor = factor;
  }
}

}  // namespace cimsim
