#pragma once

#include <span>

#include "arch/spec/ddr_access.h"
#include "sim/timing/ddr/controller.h"

namespace cimsim {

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
