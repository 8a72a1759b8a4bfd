#pragma once

#include <memory>
#include <string>

#include "mapper/search/cut_search.h"

namespace cimsim {

/// The searches over groups that the planning of one network makes, with all that they found.
class PlanSearches {
 public:
  /// `caches` are those of earlier runs, or null.
  PlanSearches(const Dataflow& flow, const Chip& chip, SearchCaches* caches)
      : flow_(&flow), chip_(&chip), caches_(caches) {}

  const Dataflow& flow() const { return *flow_; }
  const Chip& chip() const { return *chip_; }

  /// For searches that must not learn from the others' schedules.
  std::unique_ptr<SearchMemory> new_memory(const Assignment& assignment);
  /// Nothing if some group has no schedule; `refusal` then says why.
  std::optional<EstimatedPlan> search(const Assignment& assignment, SearchSpace space,
                                      const Criterion& criterion);
  const std::vector<EstimatedPlan>& found() const { return found_; }

  void refuse(std::string reason) { refusal_ = std::move(reason); }
  const std::string& refusal() const { return refusal_; }

  /// With prefetch, and the waits for early loads.
  Score whole_score(const EstimatedPlan& found, const Criterion& criterion) const;

 private:
  struct Remembered {
    Assignment assignment;
    std::unique_ptr<SearchMemory> memory;
  };

  SearchMemory& memory_for(const Assignment& assignment);

  const Dataflow* flow_;
  const Chip* chip_;
  SearchCaches* caches_;
  Assignment shaped_;  ///< the latest that `shapes_` has served
  std::shared_ptr<GroupShapes> shapes_;
  std::vector<Remembered> memories_;
  std::vector<EstimatedPlan> found_;
  std::string refusal_;
};

/// Only the plan's groups are left.
SearchSpace with_groups_of(SearchSpace space, const Plan& plan);

/// A part of the space that is quick to search, and in which other assignments can show their
/// worth: the plan's groups, and those of `pattern` and `naive`.
SearchSpace sample_of(const Dataflow& flow, const SearchSpace& whole_space, const Plan& plan);

/// One price of time is enough to show whether a plan with a smaller product lies near this one.
Criterion quick_criterion(Criterion criterion, const EstimatedPlan& near);

}  // namespace cimsim
