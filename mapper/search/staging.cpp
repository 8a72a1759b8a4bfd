#include "mapper/search/staging.h"

#include <algorithm>
#include <array>
#include <set>

#include "mapper/estimate/plan_estimate.h"
#include "mapper/group/group_builder.h"
#include "mapper/group/staged_constants.h"
#include "mapper/search/schedule_search.h"

namespace cimsim {
namespace {

// Of the room, for the shared constants. The groups work in the rest.
constexpr std::array kSharedConstantShares{0.25, 0.5, 0.875};
// Of a group's time. The estimate cannot vouch for less.
constexpr double kLeastSaving = 0.02;

// A mapping file that says where an operator's weights wait is binding.
std::set<OpId> bound_operators(const SearchSpace& space) {
  std::set<OpId> bound;
  for (const auto& [range, limits] : space.limits) {
    if (std::ranges::none_of(limits.weights, &std::optional<WeightHome>::has_value)) continue;
    for (const OpId op : ops_of(space.order, range)) bound.insert(op);
  }
  return bound;
}

class EarlyLoads {
 public:
  EarlyLoads(const MappedNetwork& network, const SearchSpace& space, double idle_share)
      : network_(network),
        idle_share_(idle_share),
        bound_(bound_operators(space)),
        ddr_(network.share()),
        costs_(costs_in_plan(network, ddr_)),
        staged_(network.plan().staged) {
    for (const MappedGroup& group : network.groups())
      free_.push_back(space.room - to_bits(group.footprint.total));
  }

  Staging choose(const WeightedObjective& objective) && {
    for (int group = 1; group < costs_.count(); ++group) {
      // If not all of a group's matrices can come early, its first ones may.
      std::vector<TensorId> matrices = matrices_of(group);
      while (!matrices.empty() && !consider(group, matrices, objective)) matrices.pop_back();
    }
    return std::move(staged_);
  }

 private:
  const MappedGroup& mapped(int group) const { return network_.groups()[to_index(group)]; }
  const GroupPlan& planned(int group) const { return network_.plan().groups[to_index(group)]; }

  std::vector<TensorId> matrices_of(int group) const {
    std::vector<TensorId> matrices;
    for (const GroupValue& value : mapped(group).graph.values) {
      const std::vector<OpId>& readers = network_.flow().readers(value.tensor);
      if (value.is_matrix && !value.on_chip && readers.size() == 1 &&
          !bound_.contains(readers.front()) &&
          can_be_staged(network_.flow(), network_.residency(), value.tensor)) {
        matrices.push_back(value.tensor);
      }
    }
    return matrices;
  }

  // The latest group from which on the DDR is idle for long enough, if the SRAM has room since.
  std::optional<int> start_for(int group, Bits size, double time) const {
    for (int from = group - 1; from >= 0 && free_[from] >= size; --from) {
      time -= costs_[from].idle_ddr + costs_[from].slowing;
      if (time <= 0) return from;
    }
    return std::nullopt;
  }

  // What such a load costs the groups beside it, whose own reads wait behind it.
  double slowing(int from, int group, double time) const {
    double lost = 0;
    for (int during = group - 1; during >= from; --during) {
      const double all = costs_[during].idle_ddr + costs_[during].slowing;
      const double used = std::min(time, all);
      if (used > 0) lost += costs_[during].slowing * used / all;
      time -= used;
    }
    return lost;
  }

  // Under the schedule that it has now.
  std::optional<EstimatedSchedule> with_on_chip(int group,
                                                const std::vector<TensorId>& matrices) const {
    std::vector<TensorId> on_chip = matrices;
    std::vector<TensorId> dying = matrices;
    for (const GroupValue& value : mapped(group).graph.values) {
      if (value.on_chip && !value.warm_in) on_chip.push_back(value.tensor);
      if (value.dies) dying.push_back(value.tensor);
    }
    const GroupGraph graph = build_group(network_.flow(), network_.plan().assignment,
                                         planned(group).ops, {on_chip, dying});
    GroupSchedule scheduled(mapped(group).schedule->costs(), graph);
    if (!scheduled.set(planned(group).schedule)) return std::nullopt;
    return estimate_schedule(scheduled, ddr_, planned(group).schedule, costs_[group].before);
  }

  /// False if there is no room or no time for them.
  bool consider(int group, const std::vector<TensorId>& matrices,
                const WeightedObjective& objective) {
    Bits size;
    for (const TensorId matrix : matrices) size += network_.storage().packed_size(matrix);
    DdrCost load = ddr_.long_load(to_bytes(size));
    load.time /= idle_share_;
    const std::optional<int> from = start_for(group, size, load.time);
    if (!from) return false;
    std::optional<EstimatedSchedule> other = with_on_chip(group, matrices);
    if (!other) return false;
    const Bits growth =
        other->footprint + mapped(group).bystanders - to_bits(mapped(group).footprint.total);
    other->cost.ddr_bytes += to_bytes(size);
    const double idle_ddr = std::max(other->cost.time - other->cost.ddr_time, 0.0);
    const double lost = slowing(*from, group, load.time);
    other->cost.energy += load.energy + ddr_.upkeep() * lost;
    other->cost.time += lost;
    CostInPlan& own = costs_[group];
    if (growth > free_[group]) return false;
    if (other->cost.time > own.cost.time * (1 - kLeastSaving) ||
        objective.score(other->cost) >= objective.score(own.cost)) {
      return true;
    }
    own.idle_ddr = idle_ddr;
    free_[group] -= growth;
    double time = load.time;
    for (int during = group - 1; during >= *from; --during) {
      free_[during] -= size;
      CostInPlan& beside = costs_[during];
      const double all = beside.idle_ddr + beside.slowing;
      const double used = std::min(time, all);
      const double left = all > 0 ? 1 - used / all : 0;
      beside.idle_ddr *= left;
      beside.slowing *= left;
      time -= used;
    }
    for (const TensorId matrix : matrices) staged_[matrix] = planned(*from).ops.front();
    return true;
  }

  const MappedNetwork& network_;
  double idle_share_;
  std::set<OpId> bound_;
  DdrPace ddr_;
  List<CostInPlan> costs_;
  List<Bits> free_;  ///< of the SRAM, during each group
  Staging staged_;
};

}  // namespace

std::vector<Staging> shared_constant_choices(const Dataflow& flow, const SearchSpace& space,
                                             const Residency& residency) {
  const std::set<OpId> bound = bound_operators(space);
  Staging shared;
  for (const OpId op : space.order) {
    for (const TensorId input : flow.graph().op(op).inputs) {
      const std::vector<OpId>& readers = flow.readers(input);
      if (readers.size() > 1 && !shared.contains(input) && can_be_staged(flow, residency, input) &&
          std::ranges::none_of(readers, [&](OpId reader) { return bound.contains(reader); })) {
        shared[input] = op;
      }
    }
  }
  std::vector<StagedConstants::Stay> stays = StagedConstants(flow, shared, space.order).stays();
  std::ranges::stable_sort(stays, std::greater{},
                           [&](const auto& stay) { return flow.readers(stay.tensor).size(); });
  const Bits room = space.room - residency.warm_size(kSharedSram);
  std::vector<Staging> choices;
  for (const double share : kSharedConstantShares) {
    List<Bits> taken(stays.empty() ? 0 : space.order.size());
    Staging chosen;
    for (const StagedConstants::Stay& stay : stays) {
      const Bits size = flow.storage().packed_size(stay.tensor);
      const std::span during(taken.begin() + stay.first_read, taken.begin() + stay.last_read + 1);
      if ((std::ranges::max(during) + size).real() > share * room.real()) continue;
      for (Bits& each : during) each += size;
      chosen[stay.tensor] = shared.at(stay.tensor);
    }
    if (chosen != (choices.empty() ? Staging{} : choices.back())) choices.push_back(chosen);
  }
  return choices;
}

Staging with_early_loads(const MappedNetwork& network, const SearchSpace& space,
                         const WeightedObjective& objective, double idle_share) {
  return EarlyLoads(network, space, idle_share).choose(objective);
}

}  // namespace cimsim
