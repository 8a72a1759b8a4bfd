#pragma once

#include "mapper/plan/footprint.h"

namespace cimsim {

/// A group's estimate. Times are in cycles.
struct GroupCost {
  Bytes ddr_bytes;  ///< exact
  double time = 0;
  Joules energy;
  /// Of `time`, the wait for weights that could have come before the launch.
  double opening_weights = 0;
  /// Of `time`, that in which the DDR has nothing to do.
  double ddr_idle = 0;
};

/// Sums a group's schedule in closed form. It keeps its working space from call to call.
class GroupEstimator {
 public:
  /// The DDR bytes alone, which is quick.
  static Bytes traffic(const GroupSchedule& schedule);
  /// Adds the stages' partial sums to `footprint`, which has measured the same schedule.
  GroupCost estimate(const GroupSchedule& schedule, Footprint& footprint);

 private:
  /// Time on one side of the SRAM, over all tiles.
  struct Transfers {
    double time = 0;
    double edge = 0;   ///< of the first tile's loads, or the last one's stores
    double waits = 0;  ///< steps that wait for a transfer's latency
  };
  struct StageTotals {
    double time = 0;
    double runs = 0;
    double write_time = 0;
    StageCost largest;
  };
  struct Totals {
    Transfers loads, stores;
    double compute = 0;
    double slowest_stage = 0;
    double fill = 0;  ///< one tile through all stages
    double held_weights = 0;
    double held_ddr = 0;
    double streamed_ddr = 0;
    double weight_stalls = 0;     ///< of stages that outrun their weights
    double avoidable_stalls = 0;  ///< those that writing ahead could hide
    double weight_slack = 0;      ///< of stages that leave the DDR time for that
    double opening = 0;
    double last_job = 0;
    Joules energy;
  };

  void add_transfers(const GroupSchedule& schedule);
  StageTotals sum_stage(const GroupSchedule& schedule, int index, Footprint& footprint);
  void add_stage(const GroupSchedule& schedule, int index, Footprint& footprint);
  double elapsed(const GroupSchedule& schedule) const;

  Totals totals_;
  std::vector<std::pair<double, double>> hoisted_loads_;  ///< time of each, and how many
  List<LoopNest::TileClass> classes_;
};

}  // namespace cimsim
