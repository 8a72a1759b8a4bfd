#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "common/yaml.h"
#include "mapper/plan/mapping_names.h"
#include "mapper/plan/planner.h"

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
  if (group.reduction_extent > 1 &&
      std::ranges::count(schedule.weights, WeightHome::resident) == 0) {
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

std::vector<std::vector<std::string>> axis_names(const GroupGraph& group) {
  const int axes = group.loop_extents.rank();
  return axis_names(axes, group.channel_loop == 1 && axes > 2);
}

std::vector<std::vector<std::string>> axis_names(int axes, bool is_image) {
  using Names = std::vector<std::string>;
  const std::vector<Names> image{
      {"c"}, {"n", "c"}, {"n", "c", "w"}, {"n", "c", "h", "w"}, {"n", "c", "d", "h", "w"}};
  const std::vector<Names> sequence{{"features"},
                                    {"n", "features"},
                                    {"n", "tokens", "features"},
                                    {"n", "heads", "tokens", "features"}};
  const auto rank = static_cast<std::size_t>(axes);
  std::vector<Names> ways;
  if (rank <= sequence.size()) ways.push_back(sequence[rank - 1]);
  if (rank <= image.size()) {
    ways.insert(is_image ? ways.begin() : ways.end(), image[rank - 1]);
  }
  if (rank == 2) ways.push_back({"tokens", "features"});
  Names& numbered = ways.emplace_back();
  while (numbered.size() < rank) numbered.push_back(fmt::format("axis{}", numbered.size()));
  return ways;
}

std::string mapping_yaml(const Storage& storage, const Plan& plan) {
  const Graph& graph = storage.graph();
  const Dataflow flow(storage);
  std::vector<OpId> kept;
  kept.reserve(plan.on_chip.size());
  for (const TensorId tensor : plan.on_chip) kept.push_back(graph.tensor(tensor).producer);
  std::string text =
      fmt::format("version: {}\nunlisted: unfused\nprefetch: {}\non_chip: {}\ngroups:\n",
                  kMappingVersion, plan.prefetch, name_list(graph, kept));
  for (const GroupPlan& planned : plan.groups) {
    text += fmt::format("  - ops: {}\n", name_list(graph, planned.ops));
    const GroupGraph group = build_group(flow, planned.ops);
    if (!group.stages.empty()) text += schedule_yaml(group, planned.schedule);
  }
  return text;
}

}  // namespace cimsim
