#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/strided_runs.h"

namespace cimsim {

/// One line of a DDR trace.
struct DdrAccess {
  bool write = false;
  StridedRuns runs;
  Seconds arrival;  ///< it is sent no sooner
};

/// What other masters ask for, over and over.
struct TrafficTrace {
  std::vector<DdrAccess> accesses;  ///< at least one, and no arrival is before the one above it
  Seconds period;                   ///< zero if a rate takes the place of the arrivals
  Bytes bytes;
  Bytes read_bytes;
  std::uint64_t digest = 0;  ///< of the file's text
  /// For the user: what the file holds that has no effect.
  std::vector<std::string> notes;
};

}  // namespace cimsim
