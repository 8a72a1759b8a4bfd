#pragma once

#include <map>

#include "common/units.h"

namespace cimsim {

/// Finds the `rank`th largest of many whole numbers, and keeps only those that could be it.
class LargestSums {
 public:
  explicit LargestSums(Count rank) : rank_(rank) {}

  void add(Count value, Count times = 1) {
    if (value <= floor_) return;
    counts_[value] += times;
    size_ += times;
    while (size_ - counts_.begin()->second >= rank_)
      size_ -= counts_.extract(counts_.begin()).mapped();
    if (size_ >= rank_) floor_ = counts_.begin()->first;
  }
  void add(const LargestSums& part) {
    for (const auto& [value, times] : part.counts_) add(value, times);
  }
  /// For more numbers, which will be added to these.
  LargestSums empty_part() const {
    LargestSums part(rank_);
    part.floor_ = floor_;
    return part;
  }

  /// Zero while there are too few that are positive.
  Count value() const { return floor_; }

 private:
  Count rank_;
  Count floor_ = 0;
  Count size_ = 0;
  std::map<Count, Count> counts_;
};

}  // namespace cimsim
