#pragma once

#include "common/list.h"
#include "mapper/estimate/transfer_time.h"
#include "mapper/graph/graph.h"
#include "mapper/graph/region.h"

namespace cimsim {

/// A group's work as times for one tile, in cycles. Depths are those of LoopNest. The first tile is
/// often the largest and the last the smallest, and each of the others gets their mean.
struct TileTimes {
  /// Of values that are made at one depth, and that one stage is the first to read.
  struct Load {
    int stage = 0;
    int depth = kNone;
    TransferTime first;
    TransferTime later;
    double busy_share = 1;   ///< of the tiles; the others find all that they need in a halo
    double first_chunk = 0;  ///< of the chip's time; it passes while the memory answers
  };

  struct Store {
    int depth = kNone;
    TransferTime earlier;
    TransferTime last;

    bool exists() const { return last.chip > 0; }
  };

  /// One writing of a stage's weights into the macros. Placement explains the words.
  struct Weights {
    int depth = kNone;  ///< they are written when a loop down to this one advances
    bool held = false;
    double jobs = 0;     ///< on one core; none if nothing is written
    double sets = 1;     ///< how many jobs the macros have room for
    double teams = 1;    ///< of cores, each with jobs of its own
    TransferTime fetch;  ///< of all the jobs; none if they come from an SRAM
    double write = 0;    ///< for one job, if nothing holds it up
    double feed = 0;     ///< in which all the jobs take the NoC, if they are held
    Interval cores{0, 1};
    Count first_slot = 0;
    double job_slots = 1;
    int producer = kNone;       ///< the stage that computes them
    bool are_loaded = false;    ///< into the SRAM, by this group
    bool follow_input = false;  ///< they are not fetched before their tile's input has come

    bool are_fetched() const { return fetch.chip > 0; }
  };

  struct Stage {
    int depth = kNone;
    int core_kind = 0;
    double first_compute = 0;
    double compute = 0;   ///< of the later tiles
    double feed = 0;      ///< of that, the time in which it uses the NoC
    double banks = 0;     ///< likewise the SRAM's banks
    double last_job = 0;  ///< of that, what is left when the last weights have arrived
    double hops = 0;      ///< the latency to its cores
    Weights weights;
    Store store;
  };

  List<Count> tile_counts;  ///< of each loop, outermost first
  List<Load> loads;
  List<Stage> stages;
  DdrDelays delays;
  double launch = 0;
  double tile_memory = 0;  ///< for which an average tile keeps the memory busy
  bool double_buffered = false;
  bool pipelined = false;  ///< each stage has cores of its own
  bool by_kind = false;    ///< each kind of core takes its stages in turn, beside the other kinds
  double least_step = 0;   ///< of stages that work side by side, for one tile each

  /// How often something at this depth happens.
  double occurrences(int depth) const {
    double count = 1;
    for (int outer = 0; outer <= depth; ++outer) count *= static_cast<double>(tile_counts[outer]);
    return count;
  }
};

}  // namespace cimsim
