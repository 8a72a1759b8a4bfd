#pragma once

#include "mapper/plan/footprint.h"
#include "mapper/plan/overlap.h"

namespace cimsim {

/// What a group leaves for prefetching the next one's weights.
struct Wake {
  double spare_ddr = 0;  ///< in cycles
  double lane_load = 0;  ///< the share of the time in which the NoC is taken
};

/// A group's estimate.
struct GroupCost {
  Bytes ddr_bytes;  ///< exact
  double time = 0;  ///< in cycles
  Joules energy;
  Wake wake;
};

/// Sums a group's schedule in closed form. It keeps its working space from call to call.
class GroupEstimator {
 public:
  /// Adds the stages' partial sums to `footprint`, which has measured the same schedule.

  GroupCost estimate(const GroupSchedule& schedule, Footprint& footprint, const Wake& before = {});

 private:
  void add_transfers(const GroupSchedule& schedule);
  /// The cost of the stage's longest tile, but with the time of all tiles.
  StageCost sum_tiles(const GroupSchedule& schedule, int index, Footprint& footprint);
  void add_stage(const GroupSchedule& schedule, int index, Footprint& footprint);

  void add_turnarounds(const GroupSchedule& schedule);

  GroupCost cost_;
  Bytes written_;
  double ddr_time_ = 0;
  double lane_time_ = 0;
  TileTimes times_;
  List<LoopNest::TileClass> classes_;
};

}  // namespace cimsim
