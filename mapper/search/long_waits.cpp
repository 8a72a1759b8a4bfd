#include "mapper/search/long_waits.h"

#include <algorithm>
#include <array>
#include <span>

namespace cimsim {
namespace {

// Of the room, for the tensors that wait. The groups work in the rest.
constexpr std::array kWaitingShares{0.5, 0.75, 0.9375};

/// A result that later groups read.
struct Wait {
  TensorId tensor = kNone;
  Bits size;
  int made = 0;  ///< a group
  int last_read = 0;
  int transfers = 0;  ///< if it goes through DDR

  /// The entries of the groups from its producer to its last reader.
  template <class Item>
  std::span<Item> during(List<Item>& groups) const {
    return {groups.begin() + made, groups.begin() + last_read + 1};
  }
  double saving_for_each_group() const {
    return static_cast<double>(transfers) / static_cast<double>(last_read - made + 1);
  }
};

std::vector<Wait> waits_of(const Dataflow& flow, const Plan& plan) {
  const Graph& graph = flow.graph();
  List<int> group_of(graph.ops.size());
  for (int group = 0; group < std::ssize(plan.groups); ++group) {
    for (const OpId op : plan.groups[to_index(group)].ops) group_of[op] = group;
  }
  std::vector<Wait> waits;
  for (OpId op = 0; op < graph.op_count(); ++op) {
    const TensorId result = graph.op(op).output;
    std::set<int> users{group_of[op]};
    for (const OpId reader : flow.readers(result)) users.insert(group_of[reader]);
    if (users.size() == 1 || flow.delivery(result)) continue;
    waits.push_back({result, flow.storage().packed_size(result), group_of[op], *users.rbegin(),
                     static_cast<int>(users.size())});
  }
  return waits;
}

// Adds to `kept` those that fit beside what each group has `taken`.
void keep_within(const std::vector<Wait>& waits, List<Bits> taken, double room,
                 std::vector<TensorId>& kept) {
  for (const Wait& wait : waits) {
    if ((std::ranges::max(wait.during(taken)) + wait.size).real() > room) continue;
    for (Bits& size : wait.during(taken)) size += wait.size;
    kept.push_back(wait.tensor);
  }
}

}  // namespace

std::vector<std::vector<TensorId>> long_wait_choices(const Dataflow& flow, const SearchSpace& space,
                                                     const Plan& plan) {
  if (!space.may_keep || space.on_chip) return {};
  List<Bits> taken(plan.groups.size());
  List<int> crossing(plan.groups.size());  // how many wait from each group to the next
  std::map<std::vector<OpId>, int> bundle_sizes;
  std::vector<Wait> stored;
  for (const Wait& wait : waits_of(flow, plan)) {
    if (std::ranges::binary_search(plan.on_chip, wait.tensor)) {
      for (Bits& size : wait.during(taken)) size += wait.size;
      for (int group = wait.made; group < wait.last_read; ++group) ++crossing[group];
    } else {
      ++bundle_sizes[flow.readers(wait.tensor)];
      stored.push_back(wait);
    }
  }
  // What the search was surely free to keep, it has sent to DDR for a reason.
  const KeepRules rules(flow, space);
  std::erase_if(stored, [&](const Wait& wait) {
    const int others = *std::max_element(&crossing[wait.made], &crossing[wait.last_read]);
    return rules.may_wait(wait.tensor) &&
           others + bundle_sizes[flow.readers(wait.tensor)] <= kMostKeptTensors;
  });
  std::ranges::stable_sort(stored, std::greater{}, &Wait::saving_for_each_group);

  Bits room = space.room - plan.assignment.residency.warm_size(kSharedSram);
  for (const auto& [tensor, from] : plan.staged) room -= flow.storage().packed_size(tensor);
  std::vector<std::vector<TensorId>> choices;
  for (const double share : kWaitingShares) {
    std::vector<TensorId> kept = plan.on_chip;
    keep_within(stored, taken, share * room.real(), kept);
    std::ranges::sort(kept);
    if (kept != (choices.empty() ? plan.on_chip : choices.back())) choices.push_back(kept);
  }
  return choices;
}

}  // namespace cimsim
