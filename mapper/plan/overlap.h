#pragma once

#include <array>

#include "mapper/plan/loop_nest.h"

namespace cimsim {

/// A group's work as average times for one tile, in cycles.
struct TileTimes {
  /// The loads and stores of values at one depth.
  struct Transfers {
    double loads = 0;
    double stores = 0;
  };
  struct StageTimes {
    int depth = kNone;
    double compute = 0;
    double feed = 0;  ///< for which it uses the NoC
    double last_job = 0;
    /// Of weights from DDR: all, those that the cores need to begin, and those that can wait in the
    /// macros beforehand.
    double fetch = 0;
    double first_fetch = 0;
    double early_fetch = 0;
    /// Held weights are written at a depth of their own, which takes at least `write`.
    bool held = false;
    int matrix_depth = kNone;
    double write = 0;
  };

  std::array<Transfers, kLoopCount + 1> transfers{};
  Transfers& at(int depth) { return *(transfers.begin() + (depth + 1)); }
  const Transfers& at(int depth) const { return *(transfers.begin() + (depth + 1)); }
  List<StageTimes> stages;
  double latency = 0;  ///< of DDR
  double refresh_pause = 0;
  double refresh_period = 1;
  bool double_buffered = false;
  bool pipelined = false;
};

struct Overlap {
  double time = 0;
  double quiet_end = 0;     ///< at the end, in which the DDR has no more weights to fetch
  double early_writes = 0;  ///< the NoC time of the weights that had a head start
};

/// How long the group takes, from a clock for the cores and one for the DDR. It follows the first
/// few tiles of each loop and extends their pace. `head_start` is DDR time that went to the group's
/// weights before its launch.
Overlap overlap(const LoopNest& nest, const TileTimes& times, double head_start);

}  // namespace cimsim
