#include "sim/accuracy/macro/noise.h"

#include <cmath>
#include <numbers>

namespace cimsim {

// Box and Muller's method. The second half mirrors the first, so that the mean is exactly zero, and
// the start is repeated at the end.
const std::vector<float>& NoiseKey::normal_table() {
  static const std::vector<float> table = [] {
    std::vector<double> half(kNormals / 2);
    double squares = 0;
    for (Count index = 0; index < std::ssize(half); ++index) {
      const NoiseKey key = NoiseKey(0)[index];
      const double draw = std::sqrt(-2 * std::log(1 - key[0].uniform())) *
                          std::cos(2 * std::numbers::pi * key[1].uniform());
      half[to_index(index)] = draw;
      squares += draw * draw;
    }
    const double deviation = std::sqrt(squares / static_cast<double>(half.size()));
    std::vector<float> draws(kNormals + kNormalsAtOnce);
    for (std::size_t index = 0; index < draws.size(); ++index) {
      const double sign = index / half.size() == 1 ? -1 : 1;
      draws[index] = static_cast<float>(sign * half[index % half.size()] / deviation);
    }
    return draws;
  }();
  return table;
}

}  // namespace cimsim
