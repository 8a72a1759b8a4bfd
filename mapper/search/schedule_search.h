#pragma once

#include <list>
#include <memory>

#include "mapper/search/objective.h"
#include "mapper/search/schedule_space.h"

namespace cimsim {

/// How much of its space a search covers.
enum class Breadth {
  whole,
  narrow,  ///< what is likely to win; see docs/mapping.md
};

/// A schedule with its estimate.
struct EstimatedSchedule {
  Schedule schedule;
  GroupCost cost;
  Bits footprint;
  double gap = 0;  ///< by which its score exceeded its lower bound, in the search that found it
};

/// The best way so far, which a schedule must beat to be of use: its score, and the cost behind it.
struct Incumbent {
  Score score = Score::unreachable();
  GroupCost cost;
  double gap = 0;  ///< of its schedules together

  friend bool operator==(const Incumbent&, const Incumbent&) = default;
};

/// Asks for a group's best schedule that fits, unless nothing that fits beats the incumbent. On one
/// chip, the answer depends on nothing else.
struct ScheduleQuery {
  std::shared_ptr<const GroupGraph> group;
  const ScheduleLimits* limits = nullptr;
  WeightedObjective objective;
  Bits room;
  Incumbent incumbent;
  Breadth breadth = Breadth::whole;

  friend bool operator==(const ScheduleQuery&, const ScheduleQuery&) = default;
};

/// The least score at each of a rising list of prices, of all schedules that fit in `room`. After
/// a narrow search it is only what is to be expected.
struct Finding {
  Bits room;
  std::vector<std::pair<double, Score>> least;
};

struct ScheduleAnswer {
  Finding finding;
  std::list<EstimatedSchedule> schedules;  ///< the best for each of those prices
  Count priced = 0;
};

ScheduleAnswer search_schedules(CostCache& costs, const DdrPace& ddr, const ScheduleQuery& query,
                                TilingCache& tilings);

/// The estimate of `schedule`, which must be set in `scheduled`.
EstimatedSchedule estimate_schedule(const GroupSchedule& scheduled, const DdrPace& ddr,
                                    const Schedule& schedule, const Handover& before = {});

/// What searches of one group's schedules have shown: the best that they found, and lower bounds.
/// The search for energy × delay comes back with other prices of time, so each search also settles
/// a range of prices around its own. Groups that are alike share one of these.
class ScheduleCache {
 public:
  /// The best known schedule that fits.
  const EstimatedSchedule* best_known(const WeightedObjective& objective, Bits room) const;
  /// No schedule that fits scores less; or, after narrow searches, none is expected to.
  Score lower_bound(const WeightedObjective& objective, Bits room) const;

  void add(ScheduleAnswer answer);
  /// For a group whose schedule is not a choice; it may have none.
  void settle(std::optional<EstimatedSchedule> only);

  /// How many schedules its searches have estimated, which is most of their work.
  Count priced() const { return priced_; }

 private:
  std::list<EstimatedSchedule> schedules_;
  std::vector<Finding> findings_;
  Count priced_ = 0;
  bool settled_ = false;
};

}  // namespace cimsim
