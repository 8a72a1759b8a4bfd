#include "app/run/runoff.h"

#include <algorithm>

#include "mapper/plan/plan_estimate.h"
#include "sim/timing/simulate.h"

namespace cimsim {
namespace {

constexpr int kOperatorsOfSmallNetwork = 32;
// In time and in energy alike: more than the estimate is off by.
constexpr double kClose = 1.25;

double score(Objective objective, Joules energy, Cycles cycles) {
  return (objective == Objective::latency ? 1 : energy.value()) *
         (objective == Objective::energy ? 1 : cycles.real());
}

enum class OnEviction { go_on, stop };

/// A program up to its first eviction, after which a rival has lost.
class UntilEviction : public CommandSource {
 public:
  explicit UntilEviction(CommandSource& program) : program_(&program) {}

  bool next(Command& command) override {
    if (evicted_ || !program_->next(command)) return false;
    evicted_ = command.evicts;
    return true;
  }

 private:
  CommandSource* program_;
  bool evicted_ = false;
};

class Judge {
 public:
  Judge(const Storage& storage, const RunInputs& inputs)
      : storage_(storage), chip_(*inputs.chip), options_(inputs.options) {}

  /// With time and energy `factor` times as large. Nothing if the plan takes more SRAM than it may.
  std::optional<double> estimated(const Plan& plan, double factor) const {
    const double share = options_.planning.sram_share;
    Joules energy;
    Cycles cycles;
    for (const GroupEstimate& group : estimate_plan(storage_, chip_, plan)) {
      if (share < 1 && group.resident.total / chip_.arch().sram.size > share) return std::nullopt;
      energy += group.energy;
      cycles += group.cycles;
    }
    return score(options_.planning.objective, energy * factor,
                 Cycles(static_cast<Count>(cycles.real() * factor)));
  }

  Counters simulated(const Plan& plan, OnEviction on_eviction) const {
    const SimulationOptions sizes{.group_count = static_cast<int>(plan.groups.size()),
                                  .op_count = storage_.graph().op_count()};
    const auto program = lower(storage_, chip_, plan, options_.max_commands);
    UntilEviction start(*program);
    return simulate(chip_.arch(), on_eviction == OnEviction::stop ? start : *program, sizes);
  }

  /// Nothing if the run spilled.
  std::optional<double> score_of(const Counters& counters) const {
    const Tally& total = counters.total;
    if (total.spill_count > 0 || total.eviction_bytes > Bytes(0)) return std::nullopt;
    return score(options_.planning.objective,
                 chip_.energy(total.actions, total.cycles / chip_.arch().clock), total.cycles);
  }

 private:
  const Storage& storage_;
  const Chip& chip_;
  const RunOptions& options_;
};

std::vector<Plan> close_rivals(const Storage& storage, const RunInputs& inputs, const Plan& found) {
  const PlanOptions& asked = inputs.options.planning;
  const Judge judge(storage, inputs);
  const std::optional<double> limit = judge.estimated(found, kClose);
  std::vector<std::string> seen{mapping_yaml(storage, found)};
  std::vector<Plan> rivals;
  for (const Fusion fusion : {Fusion::pattern, Fusion::naive, Fusion::pairs, Fusion::none}) {
    Plan plan = make_plan(storage, *inputs.chip,
                          {.fusion = fusion,
                           .tiling = asked.tiling,
                           .objective = asked.objective,
                           .sram_share = asked.sram_share,
                           .prefetch = asked.prefetch});
    const std::optional<double> estimate = judge.estimated(plan, 1);
    std::string text = mapping_yaml(storage, plan);
    if (!limit || !estimate || *estimate > *limit || std::ranges::count(seen, text) > 0) continue;
    seen.push_back(std::move(text));
    rivals.push_back(std::move(plan));
  }
  return rivals;
}

}  // namespace

Winner run_off(const Storage& storage, const RunInputs& inputs, Plan found) {
  const PlanOptions& asked = inputs.options.planning;
  Winner winner{std::move(found)};
  // The estimate's bytes are exact.
  if (asked.fusion != Fusion::automatic || asked.mapping || asked.objective == Objective::ddr ||
      storage.graph().op_count() > kOperatorsOfSmallNetwork) {
    return winner;
  }
  std::vector<Plan> rivals = close_rivals(storage, inputs, winner.plan);
  if (rivals.empty()) return winner;
  const Judge judge(storage, inputs);
  winner.counters = judge.simulated(winner.plan, OnEviction::go_on);
  for (Plan& rival : rivals) {
    try {
      Counters counters = judge.simulated(rival, OnEviction::stop);
      const std::optional<double> result = judge.score_of(counters);
      const std::optional<double> best = judge.score_of(*winner.counters);
      if (result && (!best || *result < *best)) winner = {std::move(rival), std::move(counters)};
    } catch (const UnmappableError&) {
      continue;  // its kernels are too large for this SRAM, so it is no rival
    }
  }
  return winner;
}

}  // namespace cimsim
