#include "mapper/mapping_file/schedule_reader.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.h"
#include "mapper/mapping_file/keywords.h"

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

// Resident weights lie where they are, so each tile must use all of them.
bool splits_weights(const GroupGraph& group, const Stage& stage, const ScheduleLimits& limits) {
  for (int loop = 0; loop < limits.tile.rank(); ++loop) {
    const int axis = group.values[stage.result].axis_of(loop);
    const bool is_split = limits.tile[loop] > 0 && limits.tile[loop] < group.loop_extents[loop];
    if (is_split && axis != kNone && stage.matrix_axes[axis] && stage.shape[axis] > 1) return true;
  }
  return limits.reduction_tile.value_or(0) > 0;
}

std::optional<bool> read_switch(const YamlNode& entry, std::string_view key,
                                const std::vector<std::string_view>& names) {
  const std::optional<YamlNode> node = entry.find(key);
  return node ? std::optional(node->choice(names) == 1) : std::nullopt;
}

}  // namespace

// One word is for all contractions. In a map, an operator's own name wins over blocks and globs.
std::map<OpId, YamlNode> ScheduleReader::words_by_op(const YamlNode& weights,
                                                     const GroupGraph& group) const {
  std::map<OpId, YamlNode> words;
  std::vector<OpId> contractions;
  std::vector<std::string_view> names;
  for (const Stage& stage : group.stages) {
    if (!stage.is_contraction()) continue;
    contractions.push_back(stage.kernel->main);
    names.emplace_back(stage.op->name);
    if (const auto own = weights.is_map() ? weights.find(stage.op->name) : weights) {
      words.emplace(stage.kernel->main, *own);
    }
  }
  if (names.empty()) weights.fail("is set, but the group has no conv or matmul; remove it");
  if (!weights.is_map()) return words;

  std::map<OpId, YamlNode> by_pattern;
  for (const auto& [key, word] : weights.entries()) {
    std::vector<OpId> meant = names_->matching(key);
    std::erase_if(meant, [&](OpId op) { return std::ranges::count(contractions, op) == 0; });
    if (meant.empty())
      word.fail("names no conv or matmul of this group; " + suggestion(key, names));
    const std::size_t home = word.choice(kWeightHomeNames);
    for (const OpId op : meant) {
      if (words.contains(op)) continue;
      const YamlNode& earlier = by_pattern.emplace(op, word).first->second;
      if (earlier.choice(kWeightHomeNames) == home) continue;
      word.fail(fmt::format("contradicts {} about {}; give that operator a word of its own",
                            earlier.key(), excerpt(group.storage->graph().op(op).name)));
    }
  }
  words.merge(by_pattern);
  return words;
}

void ScheduleReader::check_resident(const YamlNode& word, const GroupGraph& group,
                                    const Stage& stage, const ScheduleLimits& limits) const {
  const std::string name = excerpt(stage.op->name);
  if (!chip_->arch().macro.is_non_volatile()) {
    word.fail(
        fmt::format("is resident, but this chip does not keep the weights of {} resident, as "
                    "its macros are volatile; use macros",
                    name));
  }
  if (!group.values[stage.operands[stage.stationary].value].is_matrix) {
    word.fail(fmt::format("is resident, but {} multiplies two activations; remove it", name));
  }
  if (splits_weights(group, stage, limits)) {
    word.fail(
        fmt::format("is resident, but the tile splits the weights of {}, which must then stay "
                    "whole; leave its channels and its reduction untiled",
                    name));
  }
}

void ScheduleReader::read_weights(const YamlNode& weights, const GroupGraph& group,
                                  ScheduleLimits& limits) {
  const std::map<OpId, YamlNode> words = words_by_op(weights, group);
  for (const Stage& stage : group.stages) {
    if (!stage.is_contraction()) continue;
    std::optional<WeightHome>& home = limits.weights.emplace_back();
    const auto word = words.find(stage.kernel->main);
    if (word == words.end()) continue;
    home = static_cast<WeightHome>(word->second.choice(kWeightHomeNames));
    residency_.is_resident[stage.kernel->main] = home == WeightHome::resident;
    if (home == WeightHome::vector) residency_.on_vector_units.insert(stage.kernel->main);
    if (home != WeightHome::resident) continue;
    check_resident(word->second, group, stage, limits);
    if (!first_resident_) first_resident_ = word->second;
  }
}

Residency ScheduleReader::residency(const Dataflow& flow, bool fills_room) const {
  ResidencyLimits limits = residency_;
  limits.fills_room = fills_room;
  if (std::optional<Residency> found = plan_residency(flow, *chip_, limits)) return *found;
  first_resident_.value().fail(
      "is resident, but the weights that this file calls resident do not fit in the macros, beside "
      "one free slot in each core for the others; let some come from ddr");
}

ScheduleLimits ScheduleReader::read(const YamlNode& entry, const GroupGraph& group) {
  ScheduleLimits limits{.place = entry.place()};
  if (group.stages.empty()) {
    if (entry.entries().size() > 1)
      entry.fail("has only views, which take no schedule; keep only ops");
    return limits;
  }
  if (const auto tile = entry.find("tile")) read_tile(*tile, group, limits);
  if (const auto weights = entry.find("weights")) read_weights(*weights, group, limits);
  for (const Stage& stage : group.stages) {
    if (stage.is_contraction() && splits_weights(group, stage, limits)) {
      residency_.is_resident[stage.kernel->main] = false;
    }
  }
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
