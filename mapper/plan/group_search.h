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

/// The best schedule of the space that fits in `room` and scores below `bound`, if there is one.
std::optional<PricedSchedule> search_group(CostBook& book, const GroupGraph& group,
                                           const ScheduleLimits& limits, const Aim& aim, Bits room,
                                           Score bound);

/// The estimate for one schedule. Throws InputError if the group cannot run so.
PricedSchedule price_schedule(GroupSchedule& derived, const Schedule& schedule);

/// What earlier searches have shown about one group, under other prices of time and with other
/// room.
class GroupKnowledge {
 public:
  /// The best known schedule that fits.
  const PricedSchedule* best_known(const Aim& aim, Bits room) const;
  /// No schedule that fits scores less.
  Score lower_bound(const Aim& aim, Bits room) const;

  const PricedSchedule* remember(PricedSchedule schedule) {
    return &schedules_.emplace_back(std::move(schedule));
  }
  void remember_bound(const Aim& aim, Bits room, Score bound) {
    bounds_.push_back({aim.cycle_price, room, bound});
  }

 private:
  struct Bound {
    Joules cycle_price;
    Bits room;
    Score score;
  };

  std::list<PricedSchedule> schedules_;
  std::vector<Bound> bounds_;
};

}  // namespace cimsim
