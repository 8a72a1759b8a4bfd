#include "mapper/group/group_builder.h"

#include "mapper/group/group_analysis.h"

namespace cimsim {

GroupValue build_value(const GroupOutline& outline, int id) {
  const GroupOutline::Value& value = outline.values()[id];
  const std::span<const Link> sources = outline.sources(id);
  return {.tensor = value.tensor,
          .origin = value.origin,
          .shape = outline.storage().graph().tensor(value.tensor).shape,
          .bits = outline.storage().bits(value.tensor),
          .sources = List<Link>(sources.begin(), sources.end()),
          .on_chip = value.on_chip,
          .dies = value.dies,
          .stored = value.stored,
          .is_matrix = value.is_matrix,
          .is_resident = value.is_resident,
          .warm_in = value.warm_in,
          .cause = value.cause};
}

Stage build_stage(const GroupOutline& outline, int index) {
  const Storage& storage = outline.storage();
  const Graph& graph = storage.graph();
  const Kernel& kernel = outline.kernel(index);
  Stage stage{.kernel = std::make_shared<Kernel>(kernel),
              .op = &graph.op(kernel.main),
              .core_kind = outline.assignment().kind_of(kernel.main),
              .result = outline.result(index),
              .shape = graph.tensor(kernel.result).shape,
              .result_bits = storage.bits(kernel.result)};
  const std::span<const Link> sources = outline.sources(stage.result);
  stage.operands.reserve(sources.size());
  for (const Link& link : sources) {
    const TensorId tensor = outline.values()[link.value].tensor;
    stage.operands.push_back({link, graph.tensor(tensor).shape, storage.bits(tensor)});
  }
  for (const OpId op : kernel.inlined) stage.finishing_operations += graph.op(op).vector_operations;
  if (!stage.is_contraction()) {
    stage.reduced_operands = static_cast<int>(stage.op->inputs.size());
    return stage;
  }
  stage.weight_bits =
      graph.tensor(stage.op->inputs[to_index(stage.op->contraction->stationary)]).bits;
  stage.moving = 0;
  stage.stationary = 1;
  stage.reduced_operands = 2;
  stage.finishing_operations += stage.op->vector_operations;
  stage.has_constant_matrix = outline.values()[stage.operands[stage.stationary].value].is_matrix;
  const std::map<OpId, Placement>& residents = outline.assignment().residency.placements;
  if (const auto found = residents.find(kernel.main); found != residents.end())
    stage.resident = &found->second;
  return stage;
}

GroupGraph build_group(const GroupOutline& outline) {
  GroupGraph group{.storage = &outline.storage(), .assignment = &outline.assignment()};
  group.values.reserve(outline.values().size());
  for (int id = 0; id < outline.values().count(); ++id)
    group.values.push_back(build_value(outline, id));
  group.stages.reserve(to_index(outline.stage_count()));
  for (int index = 0; index < outline.stage_count(); ++index) {
    group.stages.push_back(build_stage(outline, index));
    group.values[outline.result(index)].producer = index;
  }
  if (!group.stages.empty()) analyse_group(group);
  return group;
}

GroupGraph build_group(const Dataflow& flow, const Assignment& assignment,
                       std::span<const OpId> ops, const GroupBoundary& boundary) {
  GroupOutline outline(flow, assignment);
  outline.set(ops, boundary);
  return build_group(outline);
}

GroupGraph build_group(const Dataflow& flow, std::span<const OpId> ops) {
  static const Assignment none;
  return build_group(flow, none, ops);
}

}  // namespace cimsim
