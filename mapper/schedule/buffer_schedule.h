#pragma once

#include <optional>

#include "common/units.h"

namespace cimsim {

/// One core, counted among those of its kind.
struct CorePlace {
  int kind = 0;
  Count core = 0;

  friend auto operator<=>(const CorePlace&, const CorePlace&) = default;
};

/// When a value's buffers come and go. A group runs in steps: step j loads for tile j, and a stage
/// works on tile j − lag.
struct BufferSchedule {
  bool exists = false;  ///< in an SRAM, for this group alone
  /// Used up within the tile that it is made for. Else it stays until it is made anew.
  bool transient = false;
  int load_stage = 0;  ///< if it is loaded: the stage before which it gets its room
  int release_lag = 0;
  /// The stage after which it is released, or the number of stages for the end of the step.
  int release_stage = 0;
  int extra_copies = 0;            ///< for tiles that are ahead or behind
  bool replaced = false;           ///< its last reader writes its result over it
  std::optional<CorePlace> local;  ///< the core whose local SRAM has it, if the shared one does not
};

}  // namespace cimsim
