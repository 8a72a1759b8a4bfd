#pragma once

#include <cstdint>

#include "mapper/graph/region.h"

namespace cimsim {

/// A 64-bit digest of numbers, by which the search knows work that it has priced before.
class Fingerprint {
 public:
  Fingerprint() = default;
  explicit Fingerprint(std::uint64_t seed) : state_(seed) {}

  template <class... Numbers>
  Fingerprint& add(Numbers... numbers) {
    (mix(static_cast<std::uint64_t>(numbers)), ...);
    return *this;
  }
  Fingerprint& add_shape(const Shape& shape) {
    for (const Count extent : shape) add(extent);
    return add(shape.rank());
  }
  std::uint64_t value() const { return state_; }

 private:
  // The two halves of a wide product, folded: every input bit reaches every output bit.
  void mix(std::uint64_t number) {
    __extension__ using Wide = unsigned __int128;
    const Wide product = Wide{(state_ + 0x9e3779b97f4a7c15U) ^ number} * 0xbf58476d1ce4e5b9U;
    state_ = static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
  }

  std::uint64_t state_ = 0;
};

}  // namespace cimsim
