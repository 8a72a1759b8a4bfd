#pragma once

#include <algorithm>

#include "arch/cost/chip.h"
#include "mapper/group/group_graph.h"

namespace cimsim {

/// No placement does a stage's work for less than this, for each output element.
struct StageBound {
  double time = 0;  ///< in cycles
  Joules energy;
};

StageBound stage_bound(const Chip& chip, const Stage& stage, bool on_macros);

/// For a stage that may run on either unit.
inline StageBound least_of(const StageBound& a, const StageBound& b) {
  return {std::min(a.time, b.time), std::min(a.energy, b.energy)};
}

}  // namespace cimsim
