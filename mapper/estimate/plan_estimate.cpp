#include "mapper/estimate/plan_estimate.h"

#include <algorithm>
#include <cmath>

#include "mapper/estimate/group_cost.h"

namespace cimsim {

std::vector<GroupEstimate> estimate_plan(const MappedNetwork& network) {
  const Chip& chip = network.chip();
  const DdrPace ddr(chip);
  std::vector<GroupEstimate> estimates;
  PrefetchSlack slack;
  for (const MappedGroup& group : network.groups()) {
    GroupEstimate& estimate = estimates.emplace_back();
    if (!group.schedule) continue;
    StageTotals totals(*group.schedule);
    const GroupCost cost =
        GroupEstimator(totals, ddr).estimate(network.plan().prefetch ? slack : PrefetchSlack{});
    estimate = {cost.ddr_bytes, Cycles(std::llround(cost.time)), cost.energy};

    // The next group can prefetch no more than fits in the slots that this one leaves free.
    const double free_share =
        static_cast<double>(group.schedule->free_slots() - group.schedule->held_slots()) /
        static_cast<double>(chip.core().slots());
    slack = cost.slack;
    slack.spare_ddr =
        std::min(slack.spare_ddr + chip.arch().launch_overhead.real(),
                 free_share * chip.core().array_capacity().real() * ddr.sequential().time);
  }
  return estimates;
}

}  // namespace cimsim
