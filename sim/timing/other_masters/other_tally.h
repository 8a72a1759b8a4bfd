#pragma once

#include "arch/spec/actions.h"

namespace cimsim {

/// What the other masters on the DDR did in a whole simulation. No Tally holds any of it.
struct OtherTally {
  Seconds time;  ///< of the simulation
  Bytes read;
  Bytes written;
  /// Bytes that their rate asked for in vain, beyond the few that always wait for a turn.
  double missed_bytes = 0;
  Seconds longest_wait;  ///< from when a request was due until it was served
  DdrActions actions;    ///< without refreshes and open time
};

}  // namespace cimsim
