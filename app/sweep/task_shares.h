#pragma once

#include <vector>

#include "common/units.h"

namespace cimsim {

/// Deals out numbered tasks so that each taker gets long runs of neighbours, and none is idle while
/// any are left.
class TaskShares {
 public:
  explicit TaskShares(Count tasks) : shares_{{0, tasks}}, left_(tasks) {}

  bool empty() const { return left_ == 0; }
  /// For a new taker. It begins with a share that was given up, if there is one.
  std::size_t join();
  void leave(std::size_t share) { shares_[share].has_taker = false; }
  /// Some task must be left. A share that has run out takes over the later half of the largest.
  Count take(std::size_t share);

 private:
  struct Share {
    Count next = 0;
    Count end = 0;
    bool has_taker = false;

    Count size() const { return end - next; }
  };

  std::vector<Share> shares_;
  Count left_;
};

}  // namespace cimsim
