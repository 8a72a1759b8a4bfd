#include "mapper/search/schedule_search.h"

#include <array>
#include <cmath>
#include <span>
#include <utility>

#include "mapper/estimate/cost_bound.h"
#include "mapper/schedule/footprint.h"

namespace cimsim {
namespace {

// The prices of time that one search settles, as multiples of the one that was asked for. They are
// spread about evenly in ratio between that price and the two that will be tried next.
constexpr std::array kPriceFactors{1 / kPriceStep, 0.55, 0.8, 1.0, 1.25, 1.8, kPriceStep};

// Of the best score so far.
constexpr double kLargeGain = 0.85;
// Bounds leave much out, such as idle macros and the traffic to the cores. Other schedules for the
// same operators have most of that too: a narrow search takes them to keep this share of the gap
// between the best score so far and its bound.
constexpr double kLastingGap = 2.0 / 3;
// Of the best score so far. A narrow search does not look for a smaller gain.
constexpr double kSlightGain = 0.01;

/// Branch and bound over a group's schedules, for several objectives at once.
class Searcher {
 public:
  Searcher(GroupSchedule& scheduled, const DdrPace& ddr, const WeightedObjective& objective,
           Bits room, const Incumbent& incumbent, Breadth breadth)
      : scheduled_(scheduled),
        narrow_(breadth == Breadth::narrow),
        gap_(incumbent.gap),
        room_(room),
        all_room_(room + to_bits(scheduled.costs().chip().local_sram_capacity())),
        bound_(scheduled, ddr, all_room_),
        totals_(scheduled),
        estimator_(totals_, ddr) {
    for (const double factor : kPriceFactors) {
      if (factor != 1 && !objective.more_prices_follow) continue;
      WeightedObjective other = objective;
      other.cycle_worth = objective.cycle_worth * factor;
      const bool as_given = factor == 1 || incumbent.score == Score::unreachable();
      trials_.push_back({other, as_given ? incumbent.score : other.score(incumbent.cost)});
    }
  }

  void run(const ScheduleLimits& limits) {
    scheduled_.set_loops({.tile = scheduled_.group().loop_extents});
    if (judge_loops() == ScheduleSpace::Verdict::skip_finer) return;
    ScheduleSpace(scheduled_, limits)
        .for_each({[this] { return judge_loops(); },
                   [this](const Schedule& schedule) { return wants(schedule); },
                   [this](const Schedule& schedule) { visit(schedule); },
                   narrow_ ? std::function([this] { return shown_; }) : nullptr});
  }

  ScheduleAnswer answer() const {
    ScheduleAnswer found{.finding = {room_}, .priced = priced_};
    for (const Trial& trial : trials_) {
      found.finding.least.emplace_back(trial.objective.cycle_worth.value(), trial.least);
      if (trial.best &&
          (found.schedules.empty() || trial.best->schedule != found.schedules.back().schedule))
        found.schedules.push_back(*trial.best);
    }
    return found;
  }

 private:
  /// The search at one price.
  struct Trial {
    WeightedObjective objective;
    Score to_beat;
    Score least = Score::unreachable();  ///< of the costs and of the bounds that pruned
    std::optional<EstimatedSchedule> best;
  };

  const Trial& own_trial() const { return trials_[trials_.size() / 2]; }

  // What a narrow search expects a schedule to score above its bound.
  Score margin() const {
    if (!narrow_ || own_trial().to_beat == Score::unreachable()) return {};
    // The bound on bytes leaves nothing out.
    if (own_trial().objective.counts_bytes()) return {};
    return {0, kLastingGap * std::max(gap_, 0.0) + kSlightGain * own_trial().to_beat.value};
  }

  bool is_hopeless(const GroupCost& bound) {
    const Score above = margin();
    // A narrow search only notes what it comes upon for the other prices.
    for (const Trial& trial :
         narrow_ ? std::span(&own_trial(), 1) : std::span(std::as_const(trials_))) {
      if (trial.objective.score(bound) + above < trial.to_beat) return false;
    }
    for (Trial& trial : trials_)
      trial.least = std::min(trial.least, trial.objective.score(bound) + above);
    return true;
  }

  bool can_fit(bool double_buffered) {
    scheduled_.set_least_buffers(double_buffered);
    footprint_.measure_buffers(scheduled_);
    return footprint_.peak() <= all_room_;
  }

  ScheduleSpace::Verdict judge_loops() {
    using Verdict = ScheduleSpace::Verdict;
    shown_ = {};
    if (is_hopeless(bound_.set_loops(scheduled_.nest()))) return Verdict::skip_finer;
    if (least_footprint(scheduled_.nest()) > all_room_) return Verdict::skip;
    fits_twice_ = can_fit(true);
    return fits_twice_ || can_fit(false) ? Verdict::explore : Verdict::skip;
  }

  bool wants(const Schedule& schedule) {
    if (!fits_twice_ && schedule.double_buffered) return false;
    const GroupCost bound = bound_.of(schedule);
    promise_ = own_trial().objective.score(bound).value;
    if (fits_twice_) shown_.bound = std::min(shown_.bound, promise_);
    return !is_hopeless(bound);
  }

  void visit(const Schedule& schedule) {
    footprint_.measure_buffers(scheduled_);
    if (footprint_.peak() <= room_) footprint_.add_partial_sums(totals_);
    const Bits peak = footprint_.peak();
    if (peak > room_) {
      if (promise_ < own_trial().to_beat.value * kLargeGain) shown_.is_crowded = true;
      return;
    }
    ++priced_;
    const GroupCost cost = estimator_.estimate();
    shown_.score = std::min(shown_.score, own_trial().objective.score(cost).value);
    for (Trial& trial : trials_) {
      const Score score = trial.objective.score(cost);
      trial.least = std::min(trial.least, score);
      if (score >= trial.to_beat) continue;
      trial.to_beat = score;
      const double gap = own_trial().objective.score(cost).value - promise_;
      trial.best = {schedule, cost, peak, gap};
      if (&trial == &own_trial()) gap_ = gap;
    }
  }

  GroupSchedule& scheduled_;

  bool narrow_;
  double gap_;          ///< of the best so far
  double promise_ = 0;  ///< the bound of the schedule that was asked about last
  Showing shown_;       ///< with the loops that were set last

  Bits room_;
  Bits all_room_;            ///< with the local SRAMs
  bool fits_twice_ = false;  ///< double buffering may fit, with the loops that were set last
  std::vector<Trial> trials_;
  CostBound bound_;
  Count priced_ = 0;
  Footprint footprint_;
  StageTotals totals_;
  GroupEstimator estimator_;
};

// The least of energy + price × time rises with the price and is concave in it, so it lies above
// the chord between any two of its points, and above the chord from the origin.
Score interpolate(const Finding& finding, double price) {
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

ScheduleAnswer search_schedules(CostCache& costs, const DdrPace& ddr, const ScheduleQuery& query,
                                TilingCache& tilings) {
  GroupSchedule scheduled(costs, *query.group, &tilings);
  Searcher searcher(scheduled, ddr, query.objective, query.room, query.incumbent, query.breadth);
  searcher.run(*query.limits);
  return searcher.answer();
}

EstimatedSchedule estimate_schedule(const GroupSchedule& scheduled, const DdrPace& ddr,
                                    const Schedule& schedule, const Handover& before) {
  StageTotals totals(scheduled);
  Footprint footprint;
  footprint.measure_buffers(scheduled);
  footprint.add_partial_sums(totals);
  return {schedule, GroupEstimator(totals, ddr).estimate(before), footprint.peak()};
}

const EstimatedSchedule* ScheduleCache::best_known(const WeightedObjective& objective,
                                                   Bits room) const {
  const EstimatedSchedule* best = nullptr;
  for (const EstimatedSchedule& known : schedules_) {
    if (known.footprint > room) continue;
    if (best == nullptr || objective.score(known.cost) < objective.score(best->cost)) best = &known;
  }
  return best;
}

Score ScheduleCache::lower_bound(const WeightedObjective& objective, Bits room) const {
  if (settled_) return Score::unreachable();
  Score bound;
  for (const Finding& finding : findings_) {
    if (finding.room >= room)
      bound = std::max(bound, interpolate(finding, objective.cycle_worth.value()));
  }
  return bound;
}

void ScheduleCache::add(ScheduleAnswer answer) {
  priced_ += answer.priced;
  findings_.push_back(std::move(answer.finding));
  schedules_.splice(schedules_.end(), answer.schedules);
}

void ScheduleCache::settle(std::optional<EstimatedSchedule> only) {
  if (only) schedules_.push_back(std::move(*only));
  settled_ = true;
}

}  // namespace cimsim
