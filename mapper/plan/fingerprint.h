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
  // The finaliser of the SplitMix64 generator: every input bit reaches every output bit.
  void mix(std::uint64_t number) {
    state_ += number + 0x9e3779b97f4a7c15U;
    state_ = (state_ ^ (state_ >> 30U)) * 0xbf58476d1ce4e5b9U;
    state_ = (state_ ^ (state_ >> 27U)) * 0x94d049bb133111ebU;
    state_ ^= state_ >> 31U;
  }

  std::uint64_t state_ = 0;
};

}  // namespace cimsim
