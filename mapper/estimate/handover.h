#pragma once

#include "common/list.h"
#include "common/units.h"

namespace cimsim {

/// How a group begins beside the end of the one before it. By default there is none, as in the
/// search. Times are in cycles.
struct Handover {
  /// What the group before leaves of one kind of core's macros.
  struct Macros {
    Count free_slots = 0;  ///< of each busy core
    Count busy_cores = 0;  ///< the first so many
  };

  /// For the next group's weights.
  struct Prefetch {
    List<Macros> kinds;    ///< empty if no weights are written before the launch has ended
    double spare_ddr = 0;  ///< in which the DDR could fetch them
    double lead = 0;       ///< for how long they can have been written
    double noc_load = 0;   ///< the share of that time in which the NoC was taken
    double noc_slack = 0;  ///< for how long a usual command could wait for it, and end no later
  };

  Prefetch prefetch;
  double stores = 0;          ///< for how long its last stores go on after the launch has begun
  bool reads_stores = false;  ///< so that the first loads wait for them
  double open_rows = 0;       ///< the chance that a first load finds its row open
  double early_loads = 0;     ///< for how long each read waits behind the loads for later groups
};

}  // namespace cimsim
