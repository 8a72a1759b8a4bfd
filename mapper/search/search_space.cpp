#include "mapper/search/search_space.h"

#include <absl/container/flat_hash_map.h>
#include <absl/types/span.h>

#include <algorithm>

#include "mapper/placement/warm_tensors.h"
#include "mapper/search/fusion_policy.h"

namespace cimsim {
namespace {

// Tensors that take no more of the room seldom crowd out a better tile.
constexpr double kLightShare = 0.25;
// In elements. Large results can be tiled in many ways, so fewer units make a long search.
constexpr Count kLargeResults = 1'000'000;

void impose_kept(const Dataflow& flow, const KeptWeights& kept, SearchSpace& space) {
  const Graph& graph = flow.graph();
  AssignmentLimits& fixed = space.fixed;
  Residency& residency = fixed.residency.given.emplace(Residency{.reserved = kept.reserved});
  if (space.assignment.warm) fixed.warm_operators.emplace();
  for (OpId op = 0; op < graph.op_count(); ++op) {
    const std::string& name = graph.op(op).name;
    const auto layer = kept.resident.find(name);
    if (layer != kept.resident.end()) residency.placements[op] = layer->second.placement;
    if (const auto warm = kept.warm.find(name); warm != kept.warm.end()) {
      (*fixed.warm_operators)[op] = warm->second != kSharedSram;
      if (warm->second != kSharedSram) fixed.core_kinds[op] = warm->second;
      keep_warm(flow, op, warm->second, residency);
    }
    if (layer != kept.resident.end()) fixed.core_kinds[op] = layer->second.kind;
  }
  // Kept experts take their room in every step, whichever of them its tokens choose. Those of this
  // step come back with `warm_operators`, so only the room of the absent ones is given here.
  // A table of positions has another size in each step, and is never absent.
  residency.warm_sizes = kept.warm_constants;
  for (const auto& [id, memory] : residency.warm_tensors) {
    const auto size = kept.constant_sizes.find(graph.tensor(id).name);
    if (size != kept.constant_sizes.end())
      residency.warm_sizes[memory] -= size->second * (1 + graph.tensor(id).idle_copies);
  }
  residency.warm_tensors.clear();
  for (const auto& [kind, use] : kept.uses)
    fixed.uses[kind] = {use.cores, use.resident_cores, use.writable_slots};
  space.varies_uses = false;
}

}  // namespace

Bits usable_sram(const Chip& chip, const PlanOptions& options) {
  return to_bits(Bytes(static_cast<Count>(chip.arch().sram.size.real() * options.sram_share)));
}

Count computed_elements(const Dataflow& flow) {
  Count total = 0;
  for (OpId op = 0; op < flow.graph().op_count(); ++op) {
    if (!flow.storage().is_view(op))
      total += elements(flow.graph().tensor(flow.graph().op(op).output).shape);
  }
  return total;
}

Breadth breadth_for(const Dataflow& flow, const List<OpId>& order) {
  const int units = unit_bounds(flow, order).count() - 1;
  const int too_many =
      computed_elements(flow) < kLargeResults ? kMostUnitsInGroup : kMostUnitsInGroup / 2;
  return units < too_many ? Breadth::whole : Breadth::narrow;
}

SearchSpace fusion_space(const Dataflow& flow, const Chip& chip, const PlanOptions& options) {
  SearchSpace space{.assignment = {chip.replicas(), options.is_warm()},
                    .order = mapping_order(flow),
                    .tiling = options.chosen_tiling(),
                    .may_keep = options.keeps_on_chip(),
                    .prefetch = options.prefetch,
                    .second_thread = options.second_thread,
                    .caches = options.caches,
                    .room = usable_sram(chip, options)};
  const bool searches = options.fusion == Fusion::automatic;
  if (searches) space.breadth = breadth_for(flow, space.order);
  space.resident_cores = options.resident_cores;
  space.varies_uses = searches && !options.for_stream;
  space.varies_staging = space.may_keep && space.tiling == Tiling::fit;
  space.last_resort = fixed_groups(flow, space.order, searches ? Fusion::none : options.fusion);
  space.groups = searches ? candidate_groups(flow, space.order) : space.last_resort;
  if (options.kept) impose_kept(flow, *options.kept, space);
  return space;
}

KeepRules::KeepRules(const Dataflow& flow, const SearchSpace& space)
    : flow_(&flow),
      space_(&space),
      last_read_(flow.graph().tensors.size(), kNone),
      made_at_(last_read_.size(), kNone),
      leader_(last_read_.size(), kNone),
      bundles_(last_read_.size()) {
  const Graph& graph = flow.graph();
  List<int> positions(space.order.size());
  for (int position = 0; position < space.order.count(); ++position) {
    positions[space.order[position]] = position;
  }
  const bool chooses = space.may_keep && !space.on_chip;
  const List<int> bounds = chooses ? unit_bounds(flow, space.order) : List<int>{};
  const auto unit_at = [&](int position) { return std::ranges::upper_bound(bounds, position); };

  absl::flat_hash_map<absl::Span<const OpId>, TensorId> leaders;
  for (const OpId op : space.order) {
    const TensorId result = graph.op(op).output;
    made_at_[result] = positions[op];
    for (const OpId reader : flow.readers(result)) {
      last_read_[result] = std::max(last_read_[result], positions[reader]);
    }
    if (!chooses || flow.readers(result).empty() || flow.delivery(result) ||
        unit_at(last_read_[result]) - unit_at(positions[op]) > kLongestWait) {
      continue;
    }
    leader_[result] = leaders.try_emplace(flow.readers(result), result).first->second;
    bundles_[leader_[result]].push_back(result);
  }
}

void KeepRules::drop_timid(const std::vector<TensorId>& staying,
                           std::vector<std::vector<TensorId>>& choices) const {
  if (choices.size() < 2) return;
  std::vector<std::vector<TensorId>> light;
  std::vector<TensorId> all;
  for (const std::vector<TensorId>& kept : choices) {
    all = staying;
    all.insert(all.end(), kept.begin(), kept.end());
    if (are_no_burden(all)) light.push_back(kept);
  }
  std::erase_if(choices, [&](const std::vector<TensorId>& kept) {
    return std::ranges::any_of(light, [&](const std::vector<TensorId>& more) {
      return more.size() > kept.size() && std::ranges::all_of(kept, [&](TensorId tensor) {
               return std::ranges::count(more, tensor) > 0;
             });
    });
  });
}

bool KeepRules::are_few(const std::vector<TensorId>& waiting) const {
  if (std::ssize(waiting) <= kMostKeptTensors) return true;
  int bundles = 0;
  for (auto tensor = waiting.begin(); tensor != waiting.end(); ++tensor)
    bundles += starts_bundle(waiting, tensor) ? 1 : 0;
  return bundles <= kMostKeptBundles;
}

bool KeepRules::starts_bundle(const std::vector<TensorId>& waiting,
                              std::vector<TensorId>::const_iterator tensor) const {
  return leader_[*tensor] == kNone || std::none_of(waiting.begin(), tensor, [&](TensorId other) {
           return leader_[other] == leader_[*tensor];
         });
}

// Also once all that go with them have come.
bool KeepRules::are_no_burden(const std::vector<TensorId>& waiting) const {
  Bits size = space_->assignment.residency.warm_size(kSharedSram);
  Count count = 0;
  for (auto tensor = waiting.begin(); tensor != waiting.end(); ++tensor) {
    if (!starts_bundle(waiting, tensor)) continue;
    for (const TensorId each : bundles_[leader_[*tensor]]) {
      if (++count > kMostKeptTensors) return false;
      size += flow_->storage().packed_size(each);
    }
  }
  return size.real() <= kLightShare * space_->room.real();
}

std::vector<std::vector<TensorId>> KeepRules::choices(OpRange group,
                                                      const std::vector<TensorId>& waiting) const {
  // Tensors with the same readers, such as the parts of a concat, wait together or not at all.
  std::map<TensorId, std::vector<TensorId>> open;
  std::vector<TensorId> certain;
  for (const OpId op : ops_of(space_->order, group)) {
    const TensorId result = flow_->graph().op(op).output;
    if (!is_read_from(result, group.end)) continue;
    const TensorId leader = leader_[result];
    if (space_->on_chip) {
      if (std::ranges::binary_search(*space_->on_chip, result)) certain.push_back(result);
    } else if (leader != kNone && made_at_[leader] >= group.begin) {
      open[leader].push_back(result);
    } else if (std::ranges::find(waiting, leader) != waiting.end()) {
      certain.push_back(result);
    }
  }
  if (space_->on_chip) return {certain};

  std::vector<TensorId> all = waiting;
  std::erase_if(all, [&](TensorId tensor) { return !is_read_from(tensor, group.end); });
  const std::size_t staying = all.size();
  const auto is_allowed = [&](const std::vector<TensorId>& kept) {
    Bits size;
    for (const TensorId tensor : kept) size += flow_->storage().packed_size(tensor);
    all.resize(staying);
    all.insert(all.end(), kept.begin(), kept.end());
    return are_few(all) && size <= space_->room;
  };

  if (!is_allowed(certain)) return {};
  std::vector<std::vector<TensorId>> choices{certain};
  for (const auto& [leader, bundle] : open) {
    for (std::size_t known = choices.size(), i = 0; i < known; ++i) {
      std::vector<TensorId> more = choices[i];
      more.insert(more.end(), bundle.begin(), bundle.end());
      if (is_allowed(more)) choices.push_back(std::move(more));
    }
  }
  return choices;
}

}  // namespace cimsim
