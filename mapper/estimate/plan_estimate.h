#pragma once

#include <vector>

#include "mapper/estimate/group_cost.h"
#include "mapper/schedule/mapped_network.h"

namespace cimsim {

struct GroupEstimate {
  Bytes ddr_bytes;  ///< exact, but for what evictions add
  Cycles cycles;
  Joules energy;
  double transfers = 0;  ///< about
};

/// A group's estimate without the loads of staged constants.
struct CostInPlan {
  Handover before;
  GroupCost cost;
  double drain = 0;     ///< that follows if it is the last
  double slowing = 0;   ///< what it takes longer, if early loads fill all its idle time
  double idle_ddr = 0;  ///< cycles that neither it nor the next group's weights use
};

List<CostInPlan> costs_in_plan(const MappedNetwork& network, const DdrPace& ddr);

/// What the mapper expects of each group. Unlike the search, it counts prefetch.
std::vector<GroupEstimate> estimate_plan(const MappedNetwork& network);

GroupCost sum_of(const std::vector<GroupEstimate>& estimates);

}  // namespace cimsim
