#pragma once

#include "mapper/estimate/ddr_pace.h"
#include "mapper/estimate/overlap.h"
#include "mapper/schedule/stage_totals.h"

namespace cimsim {

/// What a group leaves over for prefetching the next one's weights.
struct PrefetchSlack {
  double spare_ddr = 0;  ///< cycles in which the DDR is idle
  double noc_load = 0;   ///< the share of the time in which the NoC is taken
  double duration = 0;   ///< of the whole group, in cycles

  friend bool operator==(const PrefetchSlack&, const PrefetchSlack&) = default;
};

/// A group's estimate.
struct GroupCost {
  Bytes ddr_bytes;  ///< exact
  double time = 0;  ///< in cycles
  Joules energy;
  PrefetchSlack slack;
  double busiest_stage = 0;  ///< the time that it works, for all its tiles
  double transfers = 0;      ///< about
  double ddr_time = 0;  ///< for which its transfers keep the DDR busy, during the group or before

  friend bool operator==(const GroupCost&, const GroupCost&) = default;
};

/// Estimates a group's schedule in closed form: it sums the transfers and the stages, and `overlap`
/// turns their times into the group's.
class GroupEstimator {
 public:
  /// Both must outlive it.
  GroupEstimator(StageTotals& totals, const DdrPace& ddr);

  /// For the totals' schedule as it is now set. `before` is the slack of the group before it.
  GroupCost estimate(const PrefetchSlack& before = {});

 private:
  const DdrCost& cost_per_byte(int value);
  void add_transfers();
  void add_stage(int index);
  void add_turnarounds();

  StageTotals* totals_;
  const GroupSchedule* schedule_;
  const DdrPace* ddr_;
  Count loops_version_ = kNone;
  List<std::optional<DdrCost>> paces_;  ///< for each value, under the loops of that version

  GroupCost cost_;
  Bytes loaded_;  ///< into the SRAM
  Bytes written_;
  double ddr_time_ = 0;
  double noc_time_ = 0;
  double bank_time_ = 0;
  TileTimes times_;
};

}  // namespace cimsim
