#include "mapper/schedule/mapped_network.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "common/text.h"
#include "mapper/group/group_builder.h"
#include "mapper/group/staged_constants.h"
#include "mapper/placement/chip_share.h"
#include "mapper/placement/matrix_tile.h"
#include "mapper/placement/residency.h"
#include "mapper/placement/warm_tensors.h"
#include "mapper/schedule/mappability.h"

namespace cimsim {
namespace {

// A search or a mapping file always gives these, but a program can edit a plan.
void check_form(const GroupGraph& group, const Schedule& schedule) {
  if (schedule.tile.rank() != group.loop_extents.rank() ||
      std::ranges::any_of(schedule.tile, [](Count size) { return size < 1; })) {
    throw InputError(fmt::format("its tile must have a size for each axis of {}",
                                 to_string(group.loop_extents)));
  }
  if (std::ssize(schedule.weights) != std::ranges::count_if(group.stages, &Stage::is_contraction)) {
    throw InputError("its weights must have one home for each contraction");
  }
  auto home = schedule.weights.begin();
  for (const Stage& stage : group.stages) {
    if (stage.is_contraction() &&
        (*home++ == WeightHome::resident) != (stage.resident != nullptr)) {
      throw InputError(fmt::format("its schedule and the plan's residency disagree about {}",
                                   excerpt(stage.op->name)));
    }
  }
}

void check_reduction_tile(const GroupGraph& group, const Schedule& schedule, const Chip& share) {
  const Count step = reduction_step(share, group.stages.back());
  if (schedule.reduction_tile >= group.reduction_extent || schedule.reduction_tile % step == 0)
    return;
  throw InputError(fmt::format(
      "the weights of {} are sparse, so its reduction tile must be a multiple of {}, not {}",
      excerpt(group.stages.back().op->name), step, schedule.reduction_tile));
}

Chip share_of(const Chip& chip, const Assignment& assignment) {
  check_replicas(chip, assignment.replicas);
  Chip share = share_in_use(chip, assignment);
  check_warm_sizes(share, assignment.residency, "the plan");
  return share;
}

void check_staging(const Dataflow& flow, const Plan& plan) {
  for (const auto& [tensor, from] : plan.staged) {
    if (can_be_staged(flow, plan.assignment.residency, tensor)) continue;
    throw InputError(
        fmt::format("the plan cannot stage {}", excerpt(flow.graph().tensor(tensor).name)));
  }
}

void check_kinds(const GroupGraph& group, const Chip& share) {
  for (const Stage& stage : group.stages) {
    const int kind = stage.core_kind;
    if (kind >= 0 && kind < share.cores().count() &&
        can_run(*group.storage, share.core(kind), stage.kernel->main))
      continue;
    throw InputError(
        fmt::format("{} is on a kind of core that cannot run it", excerpt(stage.op->name)));
  }
}

}  // namespace

MappedNetwork::MappedNetwork(const Storage& storage, const Chip& chip, Plan plan)
    : plan_(std::move(plan)),
      flow_(storage),
      chip_(&chip),
      share_(share_of(chip, plan_.assignment)),
      costs_(share_) {
  List<std::size_t> group_of(storage.graph().ops.size());
  List<OpId> order;
  for (std::size_t index = 0; index < plan_.groups.size(); ++index) {
    for (const OpId op : plan_.groups[index].ops) group_of[order.emplace_back(op)] = index;
  }
  check_staging(flow_, plan_);
  const StagedConstants staged(flow_, plan_.staged, order);
  std::vector<TensorId> on_chip;
  int end = 0;
  for (std::size_t index = 0; index < plan_.groups.size(); ++index) {
    const auto read_later = [&](TensorId tensor) {
      return std::ranges::any_of(flow_.readers(tensor),
                                 [&](OpId reader) { return group_of[reader] > index; });
    };
    std::vector<TensorId> dying;
    std::ranges::remove_copy_if(on_chip, std::back_inserter(dying), read_later);
    for (const OpId op : plan_.groups[index].ops) {
      const TensorId result = storage.graph().op(op).output;
      if (std::ranges::binary_search(plan_.on_chip, result) && read_later(result)) {
        on_chip.push_back(result);
      }
    }
    std::vector<TensorId> present = on_chip;
    const int begin = std::exchange(end, end + static_cast<int>(plan_.groups[index].ops.size()));
    staged.add_present(begin, end, present, dying);
    try {
      add_group(plan_.groups[index], present, dying);
    } catch (const InputError& error) {
      throw InputError(fmt::format("group {} of the plan", index), error.what());
    }
    std::erase_if(on_chip, [&](TensorId tensor) { return !read_later(tensor); });
  }
  for (const StagedConstants::Stay& stay : staged.stays()) {
    add_staged_load(stay.tensor, group_of[order[stay.loaded]], group_of[order[stay.first_read]]);
  }
}

void MappedNetwork::add_staged_load(TensorId tensor, std::size_t from, std::size_t reader) {
  const List<GroupValue>& values = groups_[reader].graph.values;
  const auto value = std::ranges::find(values, tensor, &GroupValue::tensor);
  ensure(value != values.end(), "a staged constant is not read");
  while (!groups_[from].schedule) ++from;
  groups_[from].staged_loads.push_back({reader, static_cast<int>(value - values.begin())});
}

void MappedNetwork::add_group(const GroupPlan& planned, std::span<const TensorId> on_chip,
                              std::span<const TensorId> dying) {
  MappedGroup& group = groups_.emplace_back();
  GroupOutline outline(flow_, plan_.assignment);
  outline.set(planned.ops, {on_chip, dying});
  group.graph = build_group(outline);
  group.bystanders = outline.bystander_size(on_chip);
  if (group.graph.stages.empty()) {
    group.footprint.kept = group.footprint.total = to_bytes(group.bystanders);
    return;
  }
  check_kinds(group.graph, share_);
  check_form(group.graph, planned.schedule);
  check_reduction_tile(group.graph, planned.schedule, share_);
  GroupSchedule& schedule = group.schedule.emplace(costs_, group.graph);
  schedule.require(planned.schedule);
  StageTotals totals(schedule);
  Footprint footprint;
  footprint.measure_buffers(schedule);
  footprint.add_partial_sums(totals);
  group.footprint = footprint.parts(group.bystanders);
}

}  // namespace cimsim
