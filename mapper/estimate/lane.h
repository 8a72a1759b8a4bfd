#pragma once

#include <algorithm>

namespace cimsim {

/// Something that serves one request at a time, such as the DDR's bus. Times are in cycles.
///
/// The estimate books requests in the order of the program, which is not always that of time. So a
/// lane remembers its latest idle stretch, and a request that was ready by then may still use it.
class Lane {
 public:
  explicit Lane(double free_from = 0) : free_(free_from) {}

  /// Returns when the request is through. Its data comes `lag` after it is ready, and later
  /// requests do not overtake it meanwhile.
  double take(double ready, double time, double lag = 0) {
    busy_ += time;
    if (ready > free_) {
      idle_from_ = free_;
      idle_until_ = ready;
      return free_ = ready + lag + time;
    }
    const double from = std::max(idle_from_, ready + lag);
    if (from >= idle_until_) return free_ = std::max(free_, ready + lag) + time;
    if (from + time <= idle_until_) return idle_from_ = from + time;
    free_ += time - (idle_until_ - from);
    idle_until_ = from;
    return free_;
  }

  double free_from() const { return free_; }
  /// The time of all the requests that it has taken.
  double busy() const { return busy_; }

  /// Moves on by `time`, of which it is `busy` for so long.
  void skip(double time, double busy) {
    busy_ += busy;
    free_ += time;
    idle_from_ += time;
    idle_until_ += time;
  }

 private:
  double free_;
  double busy_ = 0;
  double idle_from_ = 0;
  double idle_until_ = 0;
};

}  // namespace cimsim
