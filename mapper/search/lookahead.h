#pragma once

#include <memory>
#include <vector>

#include "mapper/search/search_memory.h"

namespace cimsim {

/// Answers schedule queries on two threads. The second works on those that are likely to come next.
/// Its answer is used only if that very query does come, so plans are the same as on one thread.
class Lookahead {
 public:
  /// Each thread has caches of its own. `memory`, `ddr` and the queries' limits must outlive it.
  Lookahead(SearchMemory& memory, const DdrPace& ddr);
  Lookahead(const Lookahead&) = delete;
  Lookahead& operator=(const Lookahead&) = delete;
  ~Lookahead();

  /// Answers the first query. The others are those that are expected after it, in order.
  ScheduleAnswer answer(const std::vector<ScheduleQuery>& queries);

 private:
  class Team;

  std::unique_ptr<Team> team_;
};

}  // namespace cimsim
