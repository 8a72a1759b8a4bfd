#include "mapper/search/group_shapes.h"

#include "mapper/group/group_analysis.h"
#include "mapper/group/group_builder.h"

namespace cimsim {

void GroupShapes::add_stages(const GroupOutline& group) {
  const int count = group.stage_count();
  // Only key blocks make a stage depend on the rest of its group.
  if (count > 1 && group.storage().graph().op(group.kernel(count - 2).main).running) {
    const GroupGraph graph = build_group(group);
    for (const Stage& stage : graph.stages)
      key_.stages.emplace_back(stages_.id_of(StageKey(stage)), stage.result);
    key_.mask = graph.mask;
    return;
  }
  for (int index = 0; index < count; ++index) {
    const Kernel& kernel = group.kernel(index);
    const auto number = [&] { return stages_.id_of(StageKey(build_stage(group, index))); };
    key_.stages.emplace_back(stages_of_kernels_.get({kernel.main, kernel.result}, number),
                             group.result(index));
  }
}

GroupShapes::Found GroupShapes::describe(const GroupOutline& group,
                                         std::span<const TensorId> on_chip) {
  const Bits bystanders = group.bystander_size(on_chip);
  if (group.stage_count() == 0) return {kNone, bystanders};
  const Storage& storage = group.storage();
  key_.stages.clear();
  key_.values.clear();
  key_.sources.clear();
  key_.channel_loop = channel_axis(storage, group.kernel(group.stage_count() - 1));
  key_.mask.reset();
  add_stages(group);
  for (int id = 0; id < group.values().count(); ++id) {
    const auto number = [&] { return values_.id_of(ValueKey(storage, build_value(group, id))); };
    key_.values.push_back(values_of_tensors_.get(group.values()[id], number));
    for (const Link& link : group.sources(id)) key_.sources.push_back(link.value);
    key_.sources.push_back(kNone);
  }
  return {shapes_.id_of(key_), bystanders};
}

}  // namespace cimsim
