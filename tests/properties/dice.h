#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <vector>

#include "common/units.h"

namespace cimsim {

/// Random choices that are the same with every standard library.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  /// Both ends included.
  Count between(Count low, Count high) {
    return low + static_cast<Count>(engine_() % static_cast<std::uint64_t>(high - low + 1));
  }
  bool one_in(Count n) { return between(1, n) == 1; }
  int axis(int rank) { return static_cast<int>(between(0, rank - 1)); }

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[engine_() % choices.size()];
  }
  template <class T>
  T pick(const std::vector<T>& choices) {
    return choices[engine_() % choices.size()];
  }

  Count divisor_of(Count n) {
    std::vector<Count> divisors;
    for (Count d = 1; d <= n; ++d) {
      if (n % d == 0) divisors.push_back(d);
    }
    return pick(divisors);
  }

 private:
  std::mt19937_64 engine_;
};

/// The seeds from $CIMSIM_FIRST_SEED (default 0) on: $CIMSIM_CASES of them, or `usual_count`.
std::vector<std::uint64_t> case_seeds(Count usual_count);

}  // namespace cimsim
