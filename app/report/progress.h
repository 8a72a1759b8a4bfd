#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace cimsim {

/// On standard error: a bar on a terminal, and a plain line now and then in a log. Quick work
/// shows nothing.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// `done` runs from 0 to 1; when it falls, a new phase has begun.
  void show(std::string_view what, double done);

 private:
  using Clock = std::chrono::steady_clock;

  bool on_terminal_;
  bool bar_drawn_ = false;
  double done_ = 0;
  Clock::time_point phase_start_ = Clock::now();
  Clock::time_point last_shown_ = Clock::now();
};

}  // namespace cimsim
