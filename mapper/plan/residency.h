#pragma once

#include <map>

#include "mapper/plan/matrix_tile.h"

namespace cimsim {

/// The weights that are written into non-volatile macros once, and stay from inference to
/// inference.
struct Residency {
  std::map<OpId, Placement> placements;
  Count slots = 0;        ///< the first of each core, which other weights leave alone
  bool own_cores = true;  ///< no two layers share a core
  bool complete = false;  ///< nothing is written to macros at run time
};

/// It depends on the network and the chip alone. Layers get cores of their own if there are enough,
/// and spare cores hold copies of the slowest. If not all fit, the largest matrices stay.
Residency plan_residency(const Storage& storage, const Chip& chip);

/// The resident matrices' share of `traffic_floor`.
Bytes resident_bytes(const Storage& storage, const Residency& residency);

/// The macros that hold one copy of every constant matrix; nothing if a weight is wider than one.
std::optional<Count> macros_for_residency(const Storage& storage, const Chip& chip);

}  // namespace cimsim
