#include "arch/spec/other_traffic.h"

#include <algorithm>

#include "arch/spec/ddr_access.h"

namespace cimsim {

BytesPerSecond OtherTraffic::mean_rate() const {
  return follows_trace_times() ? BytesPerSecond(trace->bytes.real() / trace->period.value()) : rate;
}

double OtherTraffic::mean_read_share() const {
  return trace ? trace->read_bytes / trace->bytes : read_share;
}

double OtherTraffic::share_left(double wanted) const {
  constexpr double kOfTheLow = 1.0 / (1 + kPatience);
  if (priority == Priority::equal) return std::max(1 - wanted, 0.5);
  return std::max(1 - wanted, priority == Priority::high ? kOfTheLow : 1 - kOfTheLow);
}

}  // namespace cimsim
