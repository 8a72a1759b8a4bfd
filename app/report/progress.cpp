#include "app/report/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <iostream>

namespace cimsim {
namespace {

constexpr std::string_view kClearLine = "\r\x1B[K";

}  // namespace

Progress::Progress() : on_terminal_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
  if (bar_drawn_) std::cerr << kClearLine;
}

void Progress::show(std::string_view what, double done) {
  using namespace std::chrono_literals;
  constexpr int kBarWidth = 30;
  const Clock::time_point now = Clock::now();
  if (done < done_) phase_start_ = now;
  done_ = done;
  if (done <= 0 || now - last_shown_ < (on_terminal_ ? 200ms : 5000ms)) return;
  last_shown_ = now;
  const double spent = std::chrono::duration<double>(now - phase_start_).count();
  const auto left = static_cast<long>(spent * (1 - done) / done);
  const std::string line = fmt::format("{}: {:.0f}%, {}:{:02}:{:02} left", what, 100 * done,
                                       left / 3600, left / 60 % 60, left % 60);
  if (!on_terminal_) {
    std::cerr << line << '\n';
    return;
  }
  std::cerr << fmt::format("{}[{:<{}}] {}", kClearLine,
                           std::string(static_cast<std::size_t>(done * kBarWidth), '#'), kBarWidth,
                           line);
  bar_drawn_ = true;
}

}  // namespace cimsim
