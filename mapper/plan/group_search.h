#pragma once

#include <list>

#include "mapper/plan/aim.h"
#include "mapper/plan/schedule_space.h"

namespace cimsim {

/// A schedule with its estimate.
struct PricedSchedule {
  Schedule schedule;
  GroupCost cost;
  Bits footprint;
};

/// What a schedule must beat to be of use: a score, and the cost behind it if there is one.
struct Rival {
  Score score = Score::unreachable();
  GroupCost cost;
};

/// The estimate for one schedule. Throws InputError if the group cannot run so.
PricedSchedule price_schedule(GroupSchedule& derived, const Schedule& schedule);

/// What searches of one group's schedules have shown. The search for the energy-delay product comes
/// back with other prices of time, so each search also settles a range of prices around its own.
class GroupKnowledge {
 public:
  /// The best known schedule that fits.
  const PricedSchedule* best_known(const Aim& aim, Bits room) const;
  /// No schedule that fits scores less.
  Score lower_bound(const Aim& aim, Bits room) const;

  /// Afterwards `best_known` is the best that fits, unless nothing that fits beats the rival.
  void search(CostBook& book, const GroupGraph& group, const ScheduleLimits& limits, const Aim& aim,
              Bits room, const Rival& rival);
  /// For a group whose schedule is not a choice; it may have none.
  void settle(std::optional<PricedSchedule> only);

  /// The least score at each of a rising list of prices, of all that fits in `room`.
  struct Finding {
    Bits room;
    std::vector<std::pair<double, Score>> least;
  };

 private:
  std::list<PricedSchedule> schedules_;
  std::vector<Finding> findings_;
  bool settled_ = false;
};

}  // namespace cimsim
