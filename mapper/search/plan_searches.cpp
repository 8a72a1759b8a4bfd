#include "mapper/search/plan_searches.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "common/text.h"
#include "mapper/estimate/plan_estimate.h"
#include "mapper/placement/chip_share.h"
#include "mapper/search/fusion_policy.h"
#include "mapper/search/objective_search.h"

namespace cimsim {
namespace {

void check_staged(const Graph& graph, const SearchSpace& space) {
  for (const auto& [tensor, from] : space.staged) {
    if (!space.assignment.residency.warm_tensors.contains(tensor)) continue;
    throw InputError(space.fixed.staged_place,
                     fmt::format("{} is staged, but also stays warm; keep one",
                                 excerpt(graph.tensor(tensor).name)));
  }
}

}  // namespace

std::unique_ptr<SearchMemory> PlanSearches::new_memory(const Assignment& assignment) {
  if (!shapes_ || assignment.core_kinds != shaped_.core_kinds ||
      assignment.residency != shaped_.residency) {
    shaped_ = assignment;
    shapes_ = std::make_shared<GroupShapes>();
  }
  return std::make_unique<SearchMemory>(share_in_use(*chip_, assignment), caches_, shapes_);
}

// The usual assignment mostly wins, and is then searched again. Others seldom are.
SearchMemory& PlanSearches::memory_for(const Assignment& assignment) {
  auto known = std::ranges::find(memories_, assignment, &Remembered::assignment);
  if (known != memories_.end()) return *known->memory;
  if (memories_.size() == 2) memories_.pop_back();
  memories_.push_back({assignment, new_memory(assignment)});
  return *memories_.back().memory;
}

std::optional<EstimatedPlan> PlanSearches::search(const Assignment& assignment, SearchSpace space,
                                                  const Criterion& criterion) {
  space.assignment = assignment;
  try {
    check_staged(flow_->graph(), space);
    return found_.emplace_back(best_groups(*flow_, memory_for(assignment), space, criterion));
  } catch (const InputError& error) {
    refuse(error.what());
    return std::nullopt;
  }
}

Score PlanSearches::whole_score(const EstimatedPlan& found, const Criterion& criterion) const {
  const MappedNetwork network(flow_->storage(), *chip_, found.plan);
  return Score{found.overflow.real()} + criterion.score(sum_of(estimate_plan(network)));
}

SearchSpace with_groups_of(SearchSpace space, const Plan& plan) {
  space.groups.clear();
  int end = 0;
  for (const GroupPlan& group : plan.groups) {
    const int begin = std::exchange(end, end + static_cast<int>(group.ops.size()));
    space.groups.push_back({begin, end});
  }
  space.last_resort = space.groups;
  return space;
}

SearchSpace sample_of(const Dataflow& flow, const SearchSpace& whole_space, const Plan& plan) {
  if (whole_space.breadth == Breadth::whole) return whole_space;
  SearchSpace space = with_groups_of(whole_space, plan);
  const std::set<OpRange> allowed(whole_space.groups.begin(), whole_space.groups.end());
  std::set<OpRange> groups(space.groups.begin(), space.groups.end());
  for (const Fusion fusion : {Fusion::pattern, Fusion::naive}) {
    for (const OpRange group : fixed_groups(flow, space.order, fusion)) {
      if (allowed.contains(group)) groups.insert(group);
    }
  }
  space.groups.assign(groups.begin(), groups.end());
  return space;
}

Criterion quick_criterion(Criterion criterion, const EstimatedPlan& near) {
  if (criterion.objective == Objective::edp && !criterion.cycle_worth && near.time > 0)
    criterion.cycle_worth = near.energy / near.time;
  return criterion;
}

}  // namespace cimsim
