#pragma once

#include <limits>

#include "mapper/estimate/group_cost.h"
#include "mapper/plan/options.h"

namespace cimsim {

/// What the search minimises, most important first. It adds up over groups.
struct Score {
  double overflows = 0;  ///< groups for which nothing fits
  double value = 0;
  double tie_break = 0;

  static Score unreachable() { return {std::numeric_limits<double>::infinity(), 0, 0}; }
  Score operator+(const Score& other) const {
    return {overflows + other.overflows, value + other.value, tie_break + other.tie_break};
  }
  Score operator-(const Score& other) const {
    return {overflows - other.overflows, value - other.value, tie_break - other.tie_break};
  }
  friend auto operator<=>(const Score&, const Score&) = default;
};

/// The factor between the prices of time that are tried first.
inline constexpr double kPriceStep = 3;

/// An objective that adds up over groups. Energy × delay does not, so it is searched as
/// energy + `cycle_worth` × time, at several prices.
struct WeightedObjective {
  Objective kind = Objective::edp;
  Joules cycle_worth;  ///< what a cycle is worth

  Score score(const GroupCost& cost) const {
    const double blend = (cost.energy + cycle_worth * cost.time).value();
    switch (kind) {
      case Objective::energy:
        return {0, cost.energy.value(), cost.time};
      case Objective::latency:
        return {0, cost.time, cost.energy.value()};
      case Objective::ddr:
        return {0, cost.ddr_bytes.real(), blend};
      case Objective::edp:
        break;
    }
    return {0, blend, 0};
  }
};

}  // namespace cimsim
