#pragma once

#include <map>
#include <optional>

#include "mapper/search/group_shapes.h"
#include "mapper/search/schedule_search.h"
#include "mapper/search/search_caches.h"

namespace cimsim {

/// What searches have learnt about groups. They may share it if they have the same order, the same
/// assignment, the same limits, the same breadth and the same kind of objective.
class SearchMemory {
 public:
  /// `share` is the part of the chip that the assignment uses. `caches` must outlive it.
  explicit SearchMemory(Chip share, SearchCaches* caches = nullptr,
                        std::shared_ptr<GroupShapes> shapes = std::make_shared<GroupShapes>());

  const Chip& chip() const { return chip_; }
  CostCache& costs() { return costs_; }
  TilingCache& tilings() { return *tilings_; }
  /// For the second thread. The first one must ask for it.
  CostCache& second_costs() {
    return second_costs_ ? *second_costs_ : second_costs_.emplace(chip_);
  }
  bool had_second_thread() const { return second_costs_.has_value(); }
  GroupShapes& shapes() { return *shapes_; }
  /// `limited` is set if a mapping file has fixed something of this one group.
  ScheduleCache& cache_for(int shape, std::optional<OpRange> limited) {
    return caches_[{shape, limited}];
  }

  /// Of all searches so far.
  Count schedules_priced() const;

 private:
  Chip chip_;
  TilingCache own_tilings_{kRecentTilingMemory};
  TilingCache* tilings_;
  CostCache costs_;
  std::optional<CostCache> second_costs_;
  std::shared_ptr<GroupShapes> shapes_;
  std::map<std::pair<int, std::optional<OpRange>>, ScheduleCache> caches_;
};

}  // namespace cimsim
