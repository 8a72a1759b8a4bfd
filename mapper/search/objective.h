#pragma once

#include <algorithm>
#include <limits>
#include <optional>

#include "mapper/estimate/group_cost.h"
#include "mapper/plan/options.h"

namespace cimsim {

/// What the search minimises, most important first. It adds up over groups.
struct Score {
  double overflows = 0;  ///< what does not fit: a count of groups, of bits, or of plans
  double value = 0;
  double tie_break = 0;

  static Score unreachable() { return {std::numeric_limits<double>::infinity(), 0, 0}; }
  Score operator+(const Score& other) const {
    return {overflows + other.overflows, value + other.value, tie_break + other.tie_break};
  }
  Score operator-(const Score& other) const {
    return {overflows - other.overflows, value - other.value, tie_break - other.tie_break};
  }
  [[gnu::always_inline]] friend auto operator<=>(const Score&, const Score&) = default;
};

/// The factor between the prices of time that are tried first.
inline constexpr double kPriceStep = 3;

/// What a plan for a stream of overlapping inferences must mind, beside its own latency.
struct StreamPace {
  double period = 0;       ///< in cycles, which the slowest layer allows at best
  double byte_cycles = 0;  ///< for which a byte keeps the DDR busy

  /// In cycles. The DDR serves all inferences in flight, and a late stage holds them all up.
  double burden(const GroupCost& group) const {
    constexpr double kUsualInFlight = 10;
    return kUsualInFlight * std::max(group.busiest_stage - period, 0.0) +
           byte_cycles * group.ddr_bytes.real();
  }
  friend bool operator==(const StreamPace&, const StreamPace&) = default;
};

/// An objective that adds up over groups. Energy × delay does not, so it is searched as
/// energy + `cycle_worth` × time, at several prices.
struct WeightedObjective {
  Objective kind = Objective::edp;
  Joules cycle_worth;               ///< what a cycle is worth
  Joules byte_worth;                ///< likewise a byte to or from DDR, on top of its energy
  bool more_prices_follow = false;  ///< so that a search should settle those near its own too

  std::optional<StreamPace> stream;

  bool counts_bytes() const { return kind == Objective::ddr || byte_worth > Joules(0); }

  Score score(const GroupCost& cost) const {
    const double blend =
        (cost.energy + cycle_worth * cost.time + byte_worth * cost.ddr_bytes.real()).value();
    switch (kind) {
      case Objective::energy:
        return {0, cost.energy.value(), cost.time};
      case Objective::latency:
      case Objective::throughput:
        return {0, cost.time + (stream ? stream->burden(cost) : 0), cost.energy.value()};
      case Objective::ddr:
        return {0, cost.ddr_bytes.real(), blend};
      case Objective::edp:
        break;
    }
    return {0, blend, 0};
  }
  friend bool operator==(const WeightedObjective&, const WeightedObjective&) = default;
};

/// What whole plans are judged by.
struct Criterion {
  Objective objective = Objective::edp;
  /// If it is set, a plan pays this for each cycle, on top of its energy, or under `ddr` its bytes.
  std::optional<Joules> cycle_worth;
  std::optional<StreamPace> stream;  ///< guides the choice of groups under `throughput`

  /// For a criterion that has a `cycle_worth`.
  WeightedObjective weighted() const {
    // So much that energy only settles a tie in bytes.
    constexpr Joules kByteWorth(1);
    return {Objective::edp, cycle_worth.value(),
            objective == Objective::ddr ? kByteWorth : Joules(0)};
  }

  Score score(const GroupCost& plan) const {
    if (cycle_worth) return weighted().score(plan);
    const double product = plan.energy.value() * plan.time;
    if (objective == Objective::edp) return {0, product, 0};
    if (objective == Objective::ddr) return {0, plan.ddr_bytes.real(), product};
    return WeightedObjective{objective}.score(plan);
  }
};

}  // namespace cimsim
