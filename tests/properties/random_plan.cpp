#include "tests/properties/random_plan.h"

#include "common/yaml.h"
#include "mapper/group/staged_constants.h"
#include "mapper/schedule/mapped_network.h"
#include "mapper/search/fusion_policy.h"

namespace cimsim {
namespace {

/// Keeps programs short.
constexpr Count kMostTiles = 60;

bool is_legal(const Storage& storage, const Chip& chip, const Plan& plan, std::size_t group) {
  try {
    return MappedNetwork(storage, chip, plan).groups()[group].tile_count() <= kMostTiles;
  } catch (const InputError&) {
    return false;
  }
}

bool has_softmax_of_scores(const Graph& graph, const GroupPlan& group) {
  return group.ops.size() > 2 && graph.op(group.ops.front()).name.ends_with(".scores");
}

WeightHome random_home(Dice& dice, const Graph& graph, const Operator& op, bool holds_all) {
  const Tensor& matrix = graph.tensor(op.inputs[to_index(op.contraction->stationary)]);
  const bool suits_vector_unit =
      !matrix.is_constant() || (op.contraction->groups > 1 && op.contraction->reduction == 1);
  const WeightHome home = dice.pick({WeightHome::macros, WeightHome::sram, WeightHome::ddr});
  if (suits_vector_unit && dice.one_in(3)) return WeightHome::vector;
  return holds_all ? WeightHome::macros : home;
}

Schedule random_schedule(Dice& dice, const Storage& storage, const Residency& residency,
                         const GroupPlan& group) {
  const Graph& graph = storage.graph();
  Schedule schedule;
  Count reduction = 1;
  Count sparse_run = 1;
  Count group_columns = 0;
  const bool holds_all = dice.one_in(3);
  for (const OpId id : group.ops) {
    if (storage.is_view(id)) continue;
    const Operator& op = graph.op(id);
    schedule.tile = graph.tensor(op.output).shape;
    reduction = std::max(reduction, op.reduction_extent);
    if (!op.contraction) continue;
    if (op.contraction->groups > 1 && op.reduction_extent > 1)
      group_columns = schedule.tile[1] / op.contraction->groups;
    sparse_run = op.contraction->sparsity.among;
    const WeightHome home = random_home(dice, graph, op, holds_all);
    schedule.weights.push_back(residency.placements.contains(id) ? WeightHome::resident : home);
  }
  for (Count& extent : schedule.tile) {
    if (dice.one_in(2)) extent = dice.between(1, extent);
  }
  if (group_columns > 0 && schedule.tile.rank() > 1)
    schedule.tile[1] = std::min(schedule.tile[1], dice.divisor_of(group_columns));
  if (dice.one_in(3) || has_softmax_of_scores(graph, group) || sparse_run > 1 || group_columns > 0)
    schedule.reduction_tile = dice.between(0, (reduction - 1) / sparse_run) * sparse_run;
  schedule.channels_outermost = dice.one_in(2);
  schedule.keep_halos = dice.one_in(2);
  schedule.double_buffered = dice.one_in(2);
  schedule.by_kind = dice.one_in(4);
  schedule.pipelined = schedule.by_kind || (holds_all && dice.one_in(2));
  schedule.uses_local_sram = !dice.one_in(4);
  return schedule;
}

std::vector<OpId> random_order(Dice& dice, const Graph& graph) {
  std::vector<OpId> order;
  const auto is_done = [&](OpId id) { return id == kNone || std::ranges::count(order, id) > 0; };
  while (order.size() < graph.ops.size()) {
    std::vector<OpId> ready;
    for (OpId id = 0; id < graph.op_count(); ++id) {
      const bool fed = std::ranges::all_of(graph.op(id).inputs, [&](TensorId input) {
        return is_done(graph.tensor(input).producer);
      });
      if (fed && !is_done(id)) ready.push_back(id);
    }
    order.push_back(dice.one_in(3) ? dice.pick(ready) : ready.front());
  }
  return order;
}

void keep_more_on_chip(Dice& dice, const Storage& storage, const Chip& chip, Plan& plan) {
  const Dataflow flow(storage);
  for (std::size_t index = 0; index < plan.groups.size(); ++index) {
    const std::vector<OpId>& ops = plan.groups[index].ops;
    for (const OpId id : ops) {
      const TensorId result = storage.graph().op(id).output;
      const bool crosses = std::ranges::any_of(
          flow.readers(result), [&](OpId reader) { return std::ranges::count(ops, reader) == 0; });
      if (!crosses || std::ranges::binary_search(plan.on_chip, result) || dice.one_in(2)) continue;
      plan.on_chip.insert(std::ranges::lower_bound(plan.on_chip, result), result);
      if (!is_legal(storage, chip, plan, index)) std::erase(plan.on_chip, result);
    }
  }
}

void stage_more(Dice& dice, const Storage& storage, const Chip& chip, Plan& plan) {
  const Dataflow flow(storage);
  for (TensorId tensor = 0; tensor < std::ssize(storage.graph().tensors); ++tensor) {
    if (!can_be_staged(flow, plan.assignment.residency, tensor) || dice.one_in(2)) continue;
    const Staging before = plan.staged;
    plan.staged[tensor] = static_cast<OpId>(dice.between(0, storage.graph().op_count() - 1));
    if (!is_legal(storage, chip, plan, 0)) plan.staged = before;
  }
}

}  // namespace

std::string random_groups(Dice& dice, const Storage& storage) {
  const Dataflow flow(storage);
  const Count usual_size = dice.pick({2, 4, 12});
  std::string text = "version: 1\ngroups:\n  - ops:\n";
  std::vector<OpId> group;
  for (const OpId id : random_order(dice, storage.graph())) {
    group.push_back(id);
    if (group.size() > 1 && (dice.one_in(usual_size) || fusion_stopper(flow, group) != kNone)) {
      group = {id};
      text += "  - ops:\n";
    }
    text += "    - " + yaml_quote(storage.graph().op(id).name) + "\n";
  }
  return text;
}

std::string attention_groups(const Graph& graph) {
  std::string text = "version: 1\ngroups:\n";
  bool has_scores = false;
  for (const Operator& op : graph.ops) {
    if (!has_scores) text += "  - ops:\n";
    text += "    - " + yaml_quote(op.name) + "\n";
    if (op.type == "matmul") has_scores = !has_scores;
  }
  return text;
}

PlanOptions random_options(Dice& dice, const Chip& chip) {
  PlanOptions options;
  options.fusion = dice.pick({Fusion::none, Fusion::pairs, Fusion::pattern, Fusion::naive,
                              Fusion::naive, Fusion::automatic, Fusion::automatic});
  if (options.fusion != Fusion::automatic && dice.one_in(3)) {
    options.tiling = dice.pick({Tiling::fit, Tiling::io_only});
  }
  if (dice.one_in(2)) options.keep_on_chip = dice.one_in(2);
  options.objective =
      dice.pick({Objective::edp, Objective::energy, Objective::latency, Objective::ddr});
  if (dice.one_in(8)) options.sram_share = 0.8;
  options.prefetch = !dice.one_in(4);
  options.warm = dice.one_in(3);
  if (dice.one_in(2))
    options.resident_cores = dice.pick({ResidentCores::shared, ResidentCores::apart});
  if (dice.one_in(4))
    options.replicas = dice.between(kBestReplicas, std::min<Count>(chip.most_replicas(), 3));
  return options;
}

void scramble(Dice& dice, const Storage& storage, const Chip& chip, Plan& plan) {
  for (std::size_t index = 0; index < plan.groups.size(); ++index) {
    GroupPlan& group = plan.groups[index];
    const Schedule before = group.schedule;
    for (int attempt = 0; attempt < 8; ++attempt) {
      group.schedule = random_schedule(dice, storage, plan.assignment.residency, group);
      if (is_legal(storage, chip, plan, index)) break;
      group.schedule = before;
    }
  }
  if (dice.one_in(2)) keep_more_on_chip(dice, storage, chip, plan);
  if (dice.one_in(2)) stage_more(dice, storage, chip, plan);
}

}  // namespace cimsim
