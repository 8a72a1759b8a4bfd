#pragma once

// Plans that differ from a given one in one place. All other groups keep their schedules.

#include <optional>

#include "mapper/plan/options.h"
#include "mapper/schedule/mapped_network.h"

namespace cimsim {

/// The plan to start from, and what a change to it should aim for.
struct Baseline {
  const MappedNetwork& network;
  const PlanOptions& options;
  /// Near a run, energy × delay changes as energy + this × cycles does: its energy for each cycle.
  Joules cycle_worth;
};

/// The group gets the best schedule that fits, under the objective.
Plan with_best_schedule(const Baseline& base, std::size_t group);
/// Only the group's tile shrinks, until its footprint fits. Nothing if no tile does.
std::optional<Plan> with_largest_tile(const Baseline& base, std::size_t group);
/// The best way to split the group into parts that fit. Nothing if it has no place to cut.
std::optional<Plan> with_cuts(const Baseline& base, std::size_t group);
/// The group and the next become one, with the best schedule that fits, or that overflows least.
Plan with_next_joined(const Baseline& base, std::size_t group);
/// What runs from one operator to the other becomes one group, which reads from and writes to DDR.
/// Throws InputError, starting with `place`, if a copy stands between them.
Plan with_span_fused(const Baseline& base, OpId from, OpId to, const std::string& place);

/// What stands between a group and the next.
struct Seam {
  OpId copy = kNone;              ///< that tiles do not survive
  bool too_long = false;          ///< together, for the search
  bool shares_data = false;       ///< the next reads a result or an input of this one
  OpId needed_elsewhere = kNone;  ///< its result would still leave the joined group
  OpId needs_whole_axis = kNone;
};

Seam seam_after(const Baseline& base, std::size_t group);

std::size_t group_of(const Plan& plan, OpId op);

}  // namespace cimsim
