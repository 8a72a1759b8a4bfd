#pragma once

#include <vector>

#include "arch/chip.h"
#include "mapper/graph/storage.h"
#include "mapper/plan/plan.h"

namespace cimsim {

/// What a group needs in the SRAM at its fullest, if nothing is evicted.
struct ResidentSet {
  Bytes inputs;  ///< with their halos
  Bytes weights;
  Bytes parameters;
  Bytes intermediates;
  Bytes partial_sums;
  Bytes outputs;
  Bytes kept;  ///< tensors that wait on chip between groups
  Bytes total;
};

struct GroupEstimate {
  Count tile_count = 0;  ///< zero for a group of views, which has no commands
  ResidentSet resident;
  Bytes ddr_bytes;  ///< exact, but for what evictions add
  Cycles cycles;
  Joules energy;
};

/// What the mapper expects of each of the plan's groups, in closed form.
std::vector<GroupEstimate> estimate_plan(const Storage& storage, const Chip& chip,
                                         const Plan& plan);

}  // namespace cimsim
