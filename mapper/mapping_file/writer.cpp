#include "mapper/mapping_file/writer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "common/yaml.h"
#include "mapper/mapping_file/keywords.h"

namespace cimsim {
namespace {

std::string_view word(const std::vector<std::string_view>& names, bool second) {
  return names[second ? 1 : 0];
}

std::string name_list(const Graph& graph, const std::vector<OpId>& ops) {
  std::vector<std::string> names;
  names.reserve(ops.size());
  for (const OpId op : ops) names.push_back(yaml_quote(graph.op(op).name));
  return fmt::format("[{}]", fmt::join(names, ", "));
}

std::string schedule_yaml(const GroupGraph& group, const Schedule& schedule) {
  const std::vector<std::string> axes = axis_names(group).front();
  std::vector<std::string> sizes;
  for (const Count size : schedule.tile)
    sizes.push_back(fmt::format("{}: {}", axes[sizes.size()], size));
  if (group.reduction_extent > 1) {
    sizes.push_back(fmt::format("reduction: {}", schedule.reduction_tile > 0
                                                     ? schedule.reduction_tile
                                                     : group.reduction_extent));
  }
  std::string text = fmt::format(
      "    tile: {{{}}}\n    channel_loop: {}\n    halos: {}\n    double_buffer: {}\n    cores: "
      "{}\n",
      fmt::join(sizes, ", "), word(kChannelLoopNames, schedule.channels_outermost),
      word(kHaloNames, schedule.keep_halos), schedule.double_buffered,
      word(kCoreUseNames, schedule.pipelined));

  std::vector<std::string> homes;
  for (const Stage& stage : group.stages) {
    if (!stage.is_contraction()) continue;
    const auto home = static_cast<std::size_t>(schedule.weights[homes.size()]);
    homes.push_back(fmt::format("{}: {}", yaml_quote(stage.op->name), kWeightHomeNames[home]));
  }
  if (!homes.empty()) text += fmt::format("    weights: {{{}}}\n", fmt::join(homes, ", "));
  return text;
}

}  // namespace

std::string mapping_yaml(const MappedNetwork& network) {
  const Graph& graph = network.storage().graph();
  const Plan& plan = network.plan();
  std::vector<OpId> kept;
  kept.reserve(plan.on_chip.size());
  for (const TensorId tensor : plan.on_chip) kept.push_back(graph.tensor(tensor).producer);
  std::string text =
      fmt::format("version: {}\nunlisted: unfused\nprefetch: {}\non_chip: {}\ngroups:\n",
                  kMappingVersion, plan.prefetch, name_list(graph, kept));
  for (std::size_t index = 0; index < plan.groups.size(); ++index) {
    const GroupPlan& planned = plan.groups[index];
    const GroupGraph& group = network.groups()[index].graph;
    text += fmt::format("  - ops: {}\n", name_list(graph, planned.ops));
    if (!group.stages.empty()) text += schedule_yaml(group, planned.schedule);
  }
  return text;
}

}  // namespace cimsim
