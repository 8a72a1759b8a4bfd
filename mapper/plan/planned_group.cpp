#include "mapper/plan/planned_group.h"

#include <algorithm>

#include "mapper/plan/group_cost.h"

namespace cimsim {

PlanReader::PlanReader(const Storage& storage, const Chip& chip, const Plan& plan)
    : plan_(&plan), flow_(storage, chip), book_(chip), group_of_(storage.graph().ops.size()) {
  for (std::size_t index = 0; index < plan.groups.size(); ++index) {
    for (const OpId op : plan.groups[index].ops) group_of_[static_cast<std::size_t>(op)] = index;
  }
}

PlannedGroup PlanReader::next() {
  const std::size_t index = next_++;
  const GroupPlan& plan = plan_->groups[index];
  const auto read_later = [&](TensorId tensor) {
    return std::ranges::any_of(flow_.readers(tensor), [&](OpId reader) {
      return group_of_[static_cast<std::size_t>(reader)] > index;
    });
  };
  std::vector<TensorId> dying;
  std::ranges::remove_copy_if(waiting_, std::back_inserter(dying), read_later);
  for (const OpId op : plan.ops) {
    const TensorId result = flow_.graph().op(op).output;
    if (std::ranges::binary_search(plan_->on_chip, result) && read_later(result)) {
      waiting_.push_back(result);
    }
  }

  PlannedGroup planned;
  planned.group = std::make_unique<GroupGraph>(build_group(flow_, plan.ops, waiting_, dying));
  planned.bystanders = bystander_size(*planned.group, waiting_);
  if (!planned.group->stages.empty()) {
    planned.schedule = std::make_unique<GroupSchedule>(book_, *planned.group);
    adopt(*planned.schedule, plan.schedule);
  }
  std::erase_if(waiting_, [&](TensorId tensor) { return !read_later(tensor); });
  return planned;
}

bool overflows(const PlannedGroup& planned, Bits capacity) {
  Footprint footprint;
  footprint.measure(*planned.schedule);
  // Only the estimate knows which partial sums go to the SRAM.
  GroupEstimator(*planned.schedule).estimate(footprint);
  return footprint.peak() + planned.bystanders > capacity;
}

Bits bystander_size(const GroupGraph& group, std::span<const TensorId> on_chip) {
  Bits total;
  for (const TensorId tensor : on_chip) {
    if (std::ranges::find(group.values, tensor, &GroupValue::tensor) != group.values.end())
      continue;
    total +=
        Bits(elements(group.storage->graph().tensor(tensor).shape) * group.storage->bits(tensor));
  }
  return total;
}

}  // namespace cimsim
