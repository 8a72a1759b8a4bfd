#pragma once

#include <map>
#include <optional>
#include <set>

#include "arch/cost/chip.h"
#include "mapper/group/dataflow.h"
#include "mapper/plan/plan.h"

namespace cimsim {

/// Chooses the weights that stay in non-volatile macros, and places them.
/// Layers get cores of their own if there are enough, and spare cores hold copies of the slowest.
/// If not all fit, the largest matrices stay.
Residency plan_residency(const Dataflow& flow, const Chip& chip);

/// What a mapping file has fixed.
struct ResidencyLimits {
  std::map<OpId, bool> is_resident;
  std::set<OpId> on_vector_units;  ///< contractions that need no slot at all
  bool fills_room = true;          ///< with the layers that the file leaves open
};

/// Likewise within the limits; nothing if the weights that must be resident do not fit. The
/// placements follow from the set of resident layers alone, so a saved plan replays exactly.
std::optional<Residency> plan_residency(const Dataflow& flow, const Chip& chip,
                                        const ResidencyLimits& limits);

/// The resident matrices' share of `traffic_floor`.
Bytes resident_weight_bytes(const Storage& storage, const Residency& residency);

/// The macros that hold one copy of every constant matrix; nothing if a weight is wider than one.
std::optional<Count> macros_for_residency(const Dataflow& flow, const Chip& chip);

}  // namespace cimsim
