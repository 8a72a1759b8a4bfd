#include "mapper/plan/plan_estimate.h"

#include <algorithm>
#include <cmath>

#include "mapper/plan/group_cost.h"
#include "mapper/plan/planned_group.h"

namespace cimsim {

std::vector<GroupEstimate> estimate_plan(const Storage& storage, const Chip& chip,
                                         const Plan& plan) {
  const Arch& arch = chip.arch();
  const auto all_slots = static_cast<double>(arch.core.macros * arch.macro.weight_sets);
  const double array_bytes = chip.array_capacity().real();
  PlanReader reader(storage, chip, plan);
  Footprint footprint;
  std::vector<GroupEstimate> estimates;
  Wake wake;
  while (!reader.done()) {
    const PlannedGroup planned = reader.next();
    GroupEstimate& estimate = estimates.emplace_back();
    if (!planned.schedule) {
      estimate.resident.kept = estimate.resident.total = to_bytes(planned.bystanders);
      continue;
    }
    footprint.measure(*planned.schedule);
    const GroupCost cost =
        GroupEstimator(*planned.schedule).estimate(footprint, plan.prefetch ? wake : Wake{});
    const double free_share =
        static_cast<double>(planned.schedule->free_slots() - planned.schedule->held_slots()) /
        all_slots;
    wake = cost.wake;
    wake.spare_ddr = std::min(wake.spare_ddr + arch.launch_overhead.real(),
                              free_share * array_bytes * reader.book().ddr().streaming().time);
    estimate = {planned.schedule->nest().tile_count(), footprint.resident_set(planned.bystanders),
                cost.ddr_bytes, Cycles(std::llround(cost.time)), cost.energy};
  }
  return estimates;
}

}  // namespace cimsim
