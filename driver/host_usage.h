#pragma once

#include "common/units.h"

namespace cimsim {

/// The processor time of a step, and the most memory that the process has held by its end.
struct HostUsage {
  Seconds time;
  Bytes peak_memory;
};

/// The processor time that this process has used.
Seconds host_time();

/// `start` is the processor time that the process had used before the step.
HostUsage host_usage_since(Seconds start);

}  // namespace cimsim
