#pragma once

#include "mapper/schedule/mapped_network.h"

namespace cimsim {

/// What power gating saves in each cycle, on the cores and macros that the plan may use but never
/// does. DdrPace's upkeep has them all switched on.
Joules saved_by_unused_parts(const MappedNetwork& network);

}  // namespace cimsim
