#pragma once

#include "mapper/group/op_order.h"
#include "mapper/plan/options.h"

namespace cimsim {

/// The most units in a group that `auto` tries, apart from those of the fixed modes.
inline constexpr int kMostUnitsInGroup = 8;

/// The groups of a fixed mode, which cover the order.
std::vector<OpRange> fixed_groups(const Dataflow& flow, const List<OpId>& order, Fusion fusion);

/// The groups among which `auto` chooses: runs of units, and those of every fixed mode.
std::vector<OpRange> candidate_groups(const Dataflow& flow, const List<OpId>& order);

/// A copy among these operators that cannot share a group with the others, if there is one.
OpId fusion_stopper(const Dataflow& flow, std::span<const OpId> ops);

}  // namespace cimsim
