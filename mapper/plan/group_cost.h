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

/// Sums a group's schedule in closed form. The search tries several schedules on the same loops, so
/// it remembers what they share.
class GroupEstimator {
 public:
  explicit GroupEstimator(const GroupSchedule& schedule);

  /// For the schedule as it is now set. Adds the stages' partial sums to `footprint`, which has
  /// measured it.
  GroupCost estimate(Footprint& footprint, const Wake& before = {});

 private:
  /// All the tiles of one stage.
  struct StageSum {
    List<LoopNest::TileClass> classes;
    std::optional<StageSchedule> how;  ///< for which the rest holds
    StageCost longest;                 ///< the longest tile's cost, but with the time of all
    std::vector<Joules> energies;
    Bits sums;
  };

  void adopt_loops();
  const DdrCost& cost_per_byte(int value);
  void add_transfers();
  const StageSum& sum_tiles(int index);
  void add_stage(int index, Footprint& footprint);
  void add_turnarounds();

  const GroupSchedule* schedule_;
  Count loops_version_ = kNone;
  List<std::optional<DdrCost>> paces_;  ///< for each value
  List<StageSum> stage_sums_;

  GroupCost cost_;
  Bytes written_;
  double ddr_time_ = 0;
  double lane_time_ = 0;
  TileTimes times_;
};

}  // namespace cimsim
