#pragma once

#include <vector>

#include "mapper/schedule/mapped_network.h"

namespace cimsim {

struct GroupEstimate {
  Bytes ddr_bytes;  ///< exact, but for what evictions add
  Cycles cycles;
  Joules energy;
};

/// What the mapper expects of each group, in closed form. Unlike the search, it counts prefetch.
std::vector<GroupEstimate> estimate_plan(const MappedNetwork& network);

}  // namespace cimsim
