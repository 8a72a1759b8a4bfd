#pragma once

#include <array>

#include "mapper/graph/region.h"
#include "mapper/group/group_graph.h"

namespace cimsim {

/// A group's work as average times for one tile, in cycles. Depths are those of LoopNest.
struct TileTimes {
  /// The loads and stores of the values that are made at one depth.
  struct Transfers {
    double loads = 0;
    double stores = 0;
  };
  struct StageTimes {
    int depth = kNone;
    int core_kind = 0;
    double compute = 0;
    double feed = 0;      ///< of `compute`, the time in which it uses the NoC
    double last_job = 0;  ///< of `compute`, what is left when the last weights have arrived
    /// Fetching weights from DDR: all of them, those that the cores need to begin, and those that
    /// can wait in free slots beforehand.
    double fetch = 0;
    double first_fetch = 0;
    double early_fetch = 0;
    /// Held weights are written when a loop down to `matrix_depth` advances, in `write` or more.
    bool held = false;
    int matrix_depth = kNone;
    double write = 0;
    double write_feed = 0;  ///< of `write`, the time in which it uses the NoC
    Interval cores{0, 1};   ///< among those of its kind; writes into other cores go on beside it
    bool makes_matrix = false;  ///< an earlier stage computes it
  };

  List<Count> tile_counts;  ///< of each loop, outermost first
  /// The first entry is for depth kNone: values that move once for the whole group.
  std::array<Transfers, kLoopCount + 1> transfers{};
  Transfers& at(int depth) { return transfers[static_cast<std::size_t>(depth - kNone)]; }
  const Transfers& at(int depth) const {
    return transfers[static_cast<std::size_t>(depth - kNone)];
  }
  List<StageTimes> stages;
  double latency = 0;  ///< of a load from DDR
  double store_latency = 0;
  /// The longest that held weights can have been written for before the launch.
  double write_lead = 0;
  double refresh_pause = 0;
  double refresh_period = 1;
  bool double_buffered = false;
  bool pipelined = false;  ///< each stage has cores of its own
  bool by_kind = false;    ///< each kind of core takes its stages in turn, beside the other kinds
  double least_step = 0;   ///< of stages that work side by side, for one tile each
};

struct Overlap {
  double time = 0;
  double quiet_end = 0;     ///< at the end, in which the DDR has no more weights to fetch
  double early_writes = 0;  ///< the NoC time of the weights that had a head start
};

/// How long a group takes, given how its transfers and its computing overlap. Ten tiles that each
/// load for 3 cycles and compute for 5 take 80 cycles in turn, and 53 if they are double-buffered.
///
/// It keeps one clock for the cores and one for the DDR, follows the first few tiles of each loop,
/// and extends their pace to the rest. `head_start` is DDR time that went to the group's weights
/// before its launch.
///
/// Where computing is the slower side, that pace still holds the DDR's latency and one tile's
/// stores, so a long double-buffered loop of short tiles is overestimated.
Overlap overlap(const TileTimes& times, double head_start);

}  // namespace cimsim
