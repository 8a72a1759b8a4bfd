#pragma once

#include "mapper/plan/footprint.h"
#include "mapper/plan/overlap.h"

namespace cimsim {

/// A group's estimate.
struct GroupCost {
  Bytes ddr_bytes;  ///< exact
  double time = 0;  ///< in cycles
  Joules energy;
  /// The DDR time that it leaves for the next group's weights, given room for them in the macros.
  double spare_ddr = 0;
};

/// Sums a group's schedule in closed form. It keeps its working space from call to call.
class GroupEstimator {
 public:
  /// Adds the stages' partial sums to `footprint`, which has measured the same schedule.
  /// `head_start` is the DDR time that went to its weights before its launch.
  GroupCost estimate(const GroupSchedule& schedule, Footprint& footprint, double head_start = 0);

 private:
  void add_transfers(const GroupSchedule& schedule);
  /// The cost of the stage's longest tile, but with the time of all tiles.
  StageCost sum_tiles(const GroupSchedule& schedule, int index, Footprint& footprint);
  void add_stage(const GroupSchedule& schedule, int index, Footprint& footprint);

  void add_turnarounds(const GroupSchedule& schedule);

  GroupCost cost_;
  Bytes written_;
  double ddr_time_ = 0;
  TileTimes times_;
  List<LoopNest::TileClass> classes_;
};

}  // namespace cimsim
