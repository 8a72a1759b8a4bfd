#include "tests/properties/random_plan.h"

#include "mapper/plan/plan_estimate.h"

namespace cimsim {
namespace {

/// Keeps programs short.
constexpr Count kMostTiles = 60;

bool is_legal(const Storage& storage, const Chip& chip, const Plan& plan, std::size_t group) {
  try {
    return estimate_plan(storage, chip, plan)[group].tile_count <= kMostTiles;
  } catch (const InputError&) {
    return false;
  }
}

Schedule random_schedule(Dice& dice, const Storage& storage, const GroupPlan& group) {
  const Graph& graph = storage.graph();
  Schedule schedule;
  Count reduction = 1;
  const bool holds_all = dice.one_in(3);
  for (const OpId id : group.ops) {
    if (storage.is_view(id)) continue;
    const Operator& op = graph.op(id);
    schedule.tile = graph.tensor(op.output).shape;
    reduction = std::max(reduction, op.reduction_extent);
    if (!op.contraction) continue;
    const Tensor& matrix =
        graph.tensor(op.inputs[static_cast<std::size_t>(op.contraction->stationary)]);
    const bool suits_vector_unit =
        !matrix.is_constant() || (op.contraction->groups > 1 && op.contraction->reduction == 1);
    WeightHome home = dice.pick({WeightHome::macros, WeightHome::sram, WeightHome::ddr});
    if (holds_all) home = WeightHome::macros;
    schedule.weights.push_back(suits_vector_unit && dice.one_in(3) ? WeightHome::vector : home);
  }
  for (Count& extent : schedule.tile) {
    if (dice.one_in(2)) extent = dice.between(1, extent);
  }
  if (dice.one_in(3)) schedule.reduction_tile = dice.between(0, reduction - 1);
  schedule.channels_outermost = dice.one_in(2);
  schedule.keep_halos = dice.one_in(2);
  schedule.double_buffered = dice.one_in(2);
  schedule.pipelined = holds_all && dice.one_in(2);
  return schedule;
}

}  // namespace

PlanOptions random_options(Dice& dice) {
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
  return options;
}

void scramble(Dice& dice, const Storage& storage, const Chip& chip, Plan& plan) {
  for (std::size_t index = 0; index < plan.groups.size(); ++index) {
    GroupPlan& group = plan.groups[index];
    const Schedule before = group.schedule;
    for (int attempt = 0; attempt < 8; ++attempt) {
      group.schedule = random_schedule(dice, storage, group);
      if (is_legal(storage, chip, plan, index)) break;
      group.schedule = before;
    }
  }
}

}  // namespace cimsim
