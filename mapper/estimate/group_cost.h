#pragma once

#include "mapper/estimate/ddr_pace.h"
#include "mapper/estimate/overlap.h"
#include "mapper/estimate/tile_timer.h"

namespace cimsim {

/// A group's estimate.
struct GroupCost {
  Bytes ddr_bytes;  ///< exact
  double time = 0;  ///< in cycles
  Joules energy;
  double busiest_stage = 0;  ///< the time that it works, for all its tiles
  double transfers = 0;      ///< about
  double ddr_time = 0;  ///< for which its transfers keep the DDR busy, during the group or before

  friend bool operator==(const GroupCost&, const GroupCost&) = default;
};

/// Estimates a group's schedule. A TileTimer sums the transfers and the stages, and
/// `overlap` turns their times into the group's.
class GroupEstimator {
 public:
  /// Both must outlive it.
  GroupEstimator(StageTotals& totals, const DdrPace& ddr);

  /// For the totals' schedule as it is now set.
  GroupCost estimate(const Handover& before = {});
  /// What the latest estimate leaves to the next group. `before` is what it was given.
  Handover handover(const Handover& before) const;
  /// Of the latest estimate, as Overlap has it.
  double drain() const { return overlap_.drain; }

 private:
  double ddr_time() const;

  const GroupSchedule* schedule_;
  const DdrPace* ddr_;
  TileTimer timer_;
  Overlap overlap_;
};

}  // namespace cimsim
