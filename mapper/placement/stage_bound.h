#pragma once

#include <algorithm>

#include "arch/cost/chip.h"
#include "mapper/group/group_graph.h"

namespace cimsim {

/// No placement does a stage's work for less than this, for each output element.
struct StageFloor {
  double time = 0;  ///< in cycles
  Joules energy;
};

StageFloor stage_floor(const Chip& chip, const Stage& stage, bool on_macros);

/// For a stage that may run on either unit.
inline StageFloor least_of(const StageFloor& a, const StageFloor& b) {
  return {std::min(a.time, b.time), std::min(a.energy, b.energy)};
}

}  // namespace cimsim
