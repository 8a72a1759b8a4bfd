#pragma once

#include <algorithm>

#include "common/arithmetic.h"

namespace cimsim {

/// A resource that moves some words each cycle, first come, first served.
class Pipe {
 public:
  Pipe() = default;
  explicit Pipe(Count words_per_cycle) : rate_(words_per_cycle) {}

  /// Books words from `earliest` on, and returns the cycle by which they have passed.
  Cycles pass(Cycles earliest, Count words) {
    if (words == 0) return earliest;
    if (earliest > cycle_) {
      cycle_ = earliest;
      used_ = 0;
    }
    if (rate_ == 1) return cycle_ += Cycles(words);
    used_ += words;
    cycle_ += Cycles(used_ / rate_);
    used_ %= rate_;
    return cycle_ + Cycles(used_ > 0 ? 1 : 0);
  }

  /// For words that have been arriving since `since`, the last of them `now`. They pass as they
  /// arrive, so a pipe that is free and fast enough adds no time.
  Cycles pass_on(Cycles since, Cycles now, Count words) {
    const Cycles duration(rate_ == 1 ? words : ceil_div(words, rate_));
    return std::max(now, pass(std::max(since, now - duration), words));
  }

 private:
  Count rate_ = 1;
  Cycles cycle_;    ///< the first that is not full
  Count used_ = 0;  ///< of that cycle
};

}  // namespace cimsim
