#pragma once

#include <span>

#include "common/strided_runs.h"
#include "sim/timing/ddr/controller.h"

namespace cimsim {

/// One line of a DDR trace.
struct DdrAccess {
  bool write = false;
  StridedRuns runs;
  Seconds arrival;  ///< it is sent no sooner
};

struct DdrReplay {
  Bytes useful_bytes;
  Bytes bus_bytes;
  DdrCycle cycles = 0;  ///< until the last data has left the bus
  Seconds time;
  DdrActions actions;
};

/// Sends the accesses to the DDR module in order, each as soon as it has arrived and the one
/// before it has been taken.
DdrReplay replay(const DdrSpec& spec, std::span<const DdrAccess> accesses,
                 FastForward fast_forward = FastForward::on);

}  // namespace cimsim
