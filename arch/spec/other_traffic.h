#pragma once

#include <memory>
#include <string>

#include "common/units.h"

namespace cimsim {

struct TrafficTrace;

/// Of the other masters, against the chip's DMA.
enum class Priority { high, equal, low };

/// What other masters, such as a camera's ISP and a display, ask of the DDR.
struct OtherTraffic {
  /// A master of low priority gets its turn once the other has moved so many times the bytes that
  /// it waits with. This is an assumption; without some such rule a run might never end.
  static constexpr Count kPatience = 15;

  BytesPerSecond rate;  ///< zero if there are none, or if a trace keeps to its own times
  double read_share = 1;
  Priority priority = Priority::high;
  Bytes chunk{1};
  Count queue_depth = 1;
  std::string trace_file;  ///< empty if there is none
  Seconds period;          ///< of the trace; zero if it follows from its times
  /// That file, as it was when the hardware file was read.
  std::shared_ptr<const TrafficTrace> trace;

  bool any() const { return rate.value() > 0 || trace != nullptr; }
  bool follows_trace_times() const { return rate.value() == 0 && trace != nullptr; }
  BytesPerSecond mean_rate() const;
  double mean_read_share() const;
  /// What the arbiter leaves to a DMA that always has a request, if the other masters ask for the
  /// share `wanted` of the memory's time.
  double share_left(double wanted) const;
};

}  // namespace cimsim
