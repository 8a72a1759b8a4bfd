#include "mapper/mapping_file/schedule_reader.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.h"
#include "mapper/mapping_file/names.h"

namespace cimsim {
namespace {

Count read_size(const YamlNode& node, Count extent) {
  const Count size = node.integer();
  if (size < 1) {
    node.fail(fmt::format("is {}, which leaves the result uncomputed; use 1 to {}", size, extent));
  }
  if (size > extent)
    node.fail(fmt::format("is {}, but the axis is {} long; use at most that", size, extent));
  return size;
}

void read_reduction(const YamlNode& node, const GroupGraph& group, ScheduleLimits& limits) {
  if (group.reduction_extent == 1) {
    node.fail(
        "cannot be set: only an ungrouped contraction, a sum or a mean, alone in its group but for "
        "the element-wise operators after it, can split its reduction");
  }
  const Count size = read_size(node, group.reduction_extent);
  limits.reduction_tile = size == group.reduction_extent ? 0 : size;
}

void read_tile(const YamlNode& tile, const GroupGraph& group, ScheduleLimits& limits) {
  const std::vector<std::vector<std::string>> ways = axis_names(group);
  std::vector<std::string_view> keys{"reduction"};
  for (const std::vector<std::string>& names : ways)
    keys.insert(keys.end(), names.begin(), names.end());
  tile.allow_keys(keys);

  const int rank = group.loop_extents.rank();
  limits.tile = Shape(rank, 0);
  for (const auto& [key, node] : tile.entries()) {
    if (key == "reduction") {
      read_reduction(node, group, limits);
      continue;
    }
    const int axis = static_cast<int>(std::ranges::find(keys, key) - keys.begin() - 1) % rank;
    if (limits.tile[axis] > 0) node.fail("names an axis that the tile already has; remove one");
    limits.tile[axis] = read_size(node, group.loop_extents[axis]);
    if (const OpId op = group.needs_whole[axis];
        op != kNone && limits.tile[axis] < group.loop_extents[axis]) {
      node.fail(
          fmt::format("splits an axis that {} needs whole; leave it out, or end the group "
                      "before that operator",
                      excerpt(group.storage->graph().op(op).name)));
    }
  }
}

void read_weights(const YamlNode& weights, const GroupGraph& group, ScheduleLimits& limits) {
  std::vector<std::string_view> names;
  for (const Stage& stage : group.stages) {
    if (!stage.is_contraction()) continue;
    names.emplace_back(stage.op->name);
    const std::optional<YamlNode> own = weights.is_map() ? weights.find(stage.op->name) : weights;
    limits.weights.emplace_back();
    if (!own) continue;
    limits.weights.back() = static_cast<WeightHome>(own->choice(kWeightHomeNames));
    if ((limits.weights.back() == WeightHome::resident) != (stage.resident != nullptr)) {
      own->fail(fmt::format("is {}, but this chip {} the weights of {} resident; remove it",
                            own->text(), stage.resident != nullptr ? "keeps" : "does not keep",
                            excerpt(stage.op->name)));
    }
  }
  if (names.empty()) weights.fail("is set, but the group has no conv or matmul; remove it");
  if (weights.is_map()) weights.allow_keys(names);
}

std::optional<bool> read_switch(const YamlNode& entry, std::string_view key,
                                const std::vector<std::string_view>& names) {
  const std::optional<YamlNode> node = entry.find(key);
  return node ? std::optional(node->choice(names) == 1) : std::nullopt;
}

}  // namespace

ScheduleLimits read_schedule_limits(const YamlNode& entry, const GroupGraph& group) {
  ScheduleLimits limits{.place = entry.place()};
  if (group.stages.empty()) {
    if (entry.entries().size() > 1)
      entry.fail("has only views, which take no schedule; keep only ops");
    return limits;
  }
  if (const auto tile = entry.find("tile")) read_tile(*tile, group, limits);
  if (const auto weights = entry.find("weights")) read_weights(*weights, group, limits);
  if (const auto twice = entry.find("double_buffer")) limits.double_buffered = twice->boolean();
  limits.channels_outermost = read_switch(entry, "channel_loop", kChannelLoopNames);
  limits.keep_halos = read_switch(entry, "halos", kHaloNames);
  limits.pipelined = read_switch(entry, "cores", kCoreUseNames);
  if (limits.pipelined.value_or(false) && !limits.double_buffered.value_or(true)) {
    entry.at("double_buffer").fail("is false, but a pipeline is always double-buffered; remove it");
  }
  return limits;
}

}  // namespace cimsim
