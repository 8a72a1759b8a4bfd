#include "mapper/plan/group_search.h"

#include <cmath>

#include "mapper/plan/group_traffic.h"

namespace cimsim {

std::optional<PricedSchedule> search_group(CostBook& book, const GroupGraph& group,
                                           const ScheduleLimits& limits, const Aim& aim, Bits room,
                                           Score bound) {
  using Verdict = ScheduleSpace::Verdict;
  List<StageFloor> floors;
  for (const Stage& stage : group.stages) floors.push_back(book.floor(stage));
  GroupSchedule derived(book, group);
  const auto is_hopeless = [&](Bytes traffic) {
    return aim.score(least_cost(book, derived.nest(), floors, traffic)) >= bound;
  };
  derived.set_loops({.tile = group.loop_extents});
  if (is_hopeless(least_traffic(derived.nest()))) return std::nullopt;

  Footprint footprint;
  GroupEstimator estimator;
  std::optional<PricedSchedule> best;
  const auto judge_loops = [&] {
    if (is_hopeless(least_traffic(derived.nest()))) return Verdict::skip_finer;
    return least_footprint(derived.nest()) > room ? Verdict::skip : Verdict::explore;
  };
  ScheduleSpace(derived, limits).for_each(judge_loops, [&](const Schedule& schedule) {
    footprint.measure(derived);
    if (footprint.peak() > room || is_hopeless(GroupEstimator::traffic(derived))) return;
    const GroupCost cost = estimator.estimate(derived, footprint);
    if (footprint.peak() > room || aim.score(cost) >= bound) return;
    bound = aim.score(cost);
    best = {schedule, cost, footprint.peak()};
  });
  return best;
}

PricedSchedule price_schedule(GroupSchedule& derived, const Schedule& schedule) {
  adopt(derived, schedule);
  Footprint footprint;
  footprint.measure(derived);
  const GroupCost cost = GroupEstimator().estimate(derived, footprint);
  return {schedule, cost, footprint.peak()};
}

const PricedSchedule* GroupKnowledge::best_known(const Aim& aim, Bits room) const {
  const PricedSchedule* best = nullptr;
  for (const PricedSchedule& known : schedules_) {
    if (known.footprint <= room &&
        (best == nullptr || aim.score(known.cost) < aim.score(best->cost))) {
      best = &known;
    }
  }
  return best;
}

// The least of energy + price × time rises with the price and is concave in it, so it lies above
// the chord between any two bounds, and above the chord from the origin.
Score GroupKnowledge::lower_bound(const Aim& aim, Bits room) const {
  const double price = aim.cycle_price.value();
  Score best;
  for (const Bound& high : bounds_) {
    if (high.room < room) continue;
    if (high.cycle_price == aim.cycle_price || high.score.overflows > 0 ||
        high.cycle_price < aim.cycle_price) {
      best = std::max(best, high.score);
      continue;
    }
    const double high_price = high.cycle_price.value();
    best = std::max(best, Score{0, high.score.value * price / high_price});
    for (const Bound& low : bounds_) {
      if (low.room < room || low.cycle_price >= aim.cycle_price) continue;
      const double share =
          (price - low.cycle_price.value()) / (high_price - low.cycle_price.value());
      best = std::max(best, Score{0, std::lerp(low.score.value, high.score.value, share)});
    }
  }
  return best;
}

}  // namespace cimsim
