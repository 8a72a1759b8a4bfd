#pragma once

#include <memory>

#include "mapper/plan/group_schedule.h"

namespace cimsim {

/// One group of a plan, worked out.
struct PlannedGroup {
  std::unique_ptr<const GroupGraph> group;
  std::unique_ptr<GroupSchedule> schedule;  ///< none if the group has only views
  Bits bystanders;                          ///< tensors on chip that it does not touch
};

/// Goes through a plan's groups in order, and keeps track of what waits on chip.
class PlanReader {
 public:
  PlanReader(const Storage& storage, const Chip& chip, const Plan& plan);

  bool done() const { return next_ == plan_->groups.size(); }
  PlannedGroup next();
  /// Once `done`.
  void restart() { next_ = 0; }
  const Dataflow& flow() const { return flow_; }
  CostBook& book() { return book_; }

 private:
  const Plan* plan_;
  Dataflow flow_;
  CostBook book_;
  std::size_t next_ = 0;
  std::vector<std::size_t> group_of_;  ///< for each operator
  std::vector<TensorId> waiting_;
};

/// Whether a group that has a schedule needs more of the SRAM than this.
bool overflows(const PlannedGroup& planned, Bits capacity);

/// The size of these tensors that are no values of the group.
Bits bystander_size(const GroupGraph& group, std::span<const TensorId> on_chip);

}  // namespace cimsim
