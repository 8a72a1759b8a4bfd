#include "mapper/plan/group_search.h"

#include <array>
#include <cmath>

#include "mapper/plan/cost_floor.h"

namespace cimsim {
namespace {

constexpr std::array kPriceFactors{1 / kPriceStep, 0.55, 0.8, 1.0, 1.25, 1.8, kPriceStep};

/// Branch and bound over a group's schedules, for several aims at once.
class Searcher {
 public:
  Searcher(CostBook& book, const GroupGraph& group, const Aim& aim, Bits room, const Rival& rival)
      : derived_(book, group), floor_(book, group), room_(room), estimator_(derived_) {
    for (const double factor : kPriceFactors) {
      if (factor != 1 && aim.objective != Objective::edp) continue;
      const Aim other{aim.objective, aim.cycle_price * factor};
      const bool as_given = factor == 1 || rival.score == Score::unreachable();
      races_.push_back({other, as_given ? rival.score : other.score(rival.cost)});
    }
  }

  void run(const ScheduleLimits& limits) {
    derived_.set_loops({.tile = derived_.group().loop_extents});
    if (judge_loops() == ScheduleSpace::Verdict::skip_finer) return;
    ScheduleSpace(derived_, limits)
        .for_each({[this] { return judge_loops(); },
                   [this](const Schedule& schedule) { return wants(schedule); },
                   [this](const Schedule& schedule) { visit(schedule); }});
  }

  GroupKnowledge::Finding report(std::list<PricedSchedule>& known) {
    GroupKnowledge::Finding finding{room_};
    const Schedule* previous = nullptr;
    for (const Race& race : races_) {
      finding.least.emplace_back(race.aim.cycle_price.value(), race.least);
      if (!race.best || (previous != nullptr && race.best->schedule == *previous)) continue;
      previous = &known.emplace_back(*race.best).schedule;
    }
    return finding;
  }

 private:
  struct Race {
    Aim aim;
    Score to_beat;
    Score least = Score::unreachable();  ///< of the costs and of the bounds that pruned
    std::optional<PricedSchedule> best;
  };

  bool is_hopeless(const GroupCost& bound) {
    for (const Race& race : races_) {
      if (race.aim.score(bound) < race.to_beat) return false;
    }
    for (Race& race : races_) race.least = std::min(race.least, race.aim.score(bound));
    return true;
  }

  bool can_fit(bool double_buffered) {
    derived_.set_least_buffers(double_buffered);
    footprint_.measure(derived_);
    return footprint_.peak() <= room_;
  }

  ScheduleSpace::Verdict judge_loops() {
    using Verdict = ScheduleSpace::Verdict;
    if (is_hopeless(floor_.set_loops(derived_.nest()))) return Verdict::skip_finer;
    if (least_footprint(derived_.nest()) > room_) return Verdict::skip;
    fits_twice_ = can_fit(true);
    return fits_twice_ || can_fit(false) ? Verdict::explore : Verdict::skip;
  }

  bool wants(const Schedule& schedule) {
    return (fits_twice_ || !schedule.double_buffered) && !is_hopeless(floor_.of(schedule));
  }

  void visit(const Schedule& schedule) {
    footprint_.measure(derived_);
    if (footprint_.peak() > room_) return;
    const GroupCost cost = estimator_.estimate(footprint_);
    const Bits peak = footprint_.peak();
    if (peak > room_) return;
    for (Race& race : races_) {
      const Score score = race.aim.score(cost);
      race.least = std::min(race.least, score);
      if (score >= race.to_beat) continue;
      race.to_beat = score;
      race.best = {schedule, cost, peak};
    }
  }

  GroupSchedule derived_;
  CostFloor floor_;
  Bits room_;
  bool fits_twice_ = false;  ///< double buffering may fit, with the loops that were set last
  std::vector<Race> races_;
  Footprint footprint_;
  GroupEstimator estimator_;
};

// The least of energy + price × time rises with the price and is concave in it, so it lies above
// the chord between any two of its points, and above the chord from the origin.
Score interpolate(const GroupKnowledge::Finding& finding, double price) {
  std::pair<double, Score> low;
  for (const auto& [high_price, high] : finding.least) {
    if (high_price == price || high == Score::unreachable()) return high;
    if (high_price > price) {
      const double share = (price - low.first) / (high_price - low.first);
      return {0, std::lerp(low.second.value, high.value, share)};
    }
    low = {high_price, high};
  }
  return low.second;
}

}  // namespace

PricedSchedule price_schedule(GroupSchedule& derived, const Schedule& schedule) {
  adopt(derived, schedule);
  Footprint footprint;
  footprint.measure(derived);
  const GroupCost cost = GroupEstimator(derived).estimate(footprint);
  return {schedule, cost, footprint.peak()};
}

const PricedSchedule* GroupKnowledge::best_known(const Aim& aim, Bits room) const {
  const PricedSchedule* best = nullptr;
  for (const PricedSchedule& known : schedules_) {
    if (known.footprint > room) continue;
    if (best == nullptr || aim.score(known.cost) < aim.score(best->cost)) best = &known;
  }
  return best;
}

Score GroupKnowledge::lower_bound(const Aim& aim, Bits room) const {
  if (settled_) return Score::unreachable();
  Score bound;
  for (const Finding& finding : findings_) {
    if (finding.room >= room)
      bound = std::max(bound, interpolate(finding, aim.cycle_price.value()));
  }
  return bound;
}

void GroupKnowledge::search(CostBook& book, const GroupGraph& group, const ScheduleLimits& limits,
                            const Aim& aim, Bits room, const Rival& rival) {
  Searcher searcher(book, group, aim, room, rival);
  searcher.run(limits);
  findings_.push_back(searcher.report(schedules_));
}

void GroupKnowledge::settle(std::optional<PricedSchedule> only) {
  if (only) schedules_.push_back(std::move(*only));
  settled_ = true;
}

}  // namespace cimsim
