#include "driver/finalists.h"

#include <algorithm>

#include "driver/pricing.h"
#include "mapper/search/objective_search.h"

namespace cimsim {
namespace {

constexpr int kOperatorsOfSmallNetwork = 32;
// In time and in energy alike: more than the estimate is off by.
constexpr double kClose = 1.25;

double score(Objective objective, Joules energy, Cycles cycles) {
  return (objective == Objective::latency ? 1 : energy.value()) *
         (objective == Objective::energy ? 1 : cycles.real());
}

/// A program up to its first eviction, after which a challenger has lost.
class UntilEviction : public CommandSource {
 public:
  explicit UntilEviction(CommandSource& program) : program_(&program) {}

  bool next(Command& command) override {
    if (evicted_ || !program_->next(command)) return false;
    evicted_ = command.evicts;
    return true;
  }
  bool evicted() const { return evicted_; }

 private:
  CommandSource* program_;
  bool evicted_ = false;
};

/// With time and energy `factor` times as large. Nothing if the plan takes more SRAM than it may.
std::optional<double> estimated_score(const Finalist& finalist, const PlanOptions& options,
                                      double factor) {
  const Bytes sram = finalist.network->sram();
  for (const MappedGroup& group : finalist.network->groups()) {
    if (options.sram_share < 1 && group.footprint.total / sram > options.sram_share) {
      return std::nullopt;
    }
  }
  Joules energy;
  Cycles cycles;
  for (const GroupEstimate& group : finalist.estimates) {
    energy += group.energy;
    cycles += group.cycles;
  }
  return score(options.objective, energy * factor,
               Cycles(static_cast<Count>(cycles.real() * factor)));
}

/// Nothing if the run spilled.
std::optional<double> simulated_score(const Finalist& finalist, Objective objective) {
  const Tally& total = finalist.counters->total;
  if (total.spill_count > 0 || total.eviction_bytes > Bytes(0)) return std::nullopt;
  return score(objective, price(finalist.network->chip(), total).energy, total.cycles);
}

/// The plans of the fixed modes whose estimates come close to that of `found`.
std::vector<Finalist> challengers(const Finalist& found, const PlanOptions& asked) {
  const MappedNetwork& network = *found.network;
  const std::optional<double> limit = estimated_score(found, asked, kClose);
  std::vector<Finalist> close;
  if (!limit) return close;
  for (const Fusion fusion : {Fusion::pattern, Fusion::naive, Fusion::pairs, Fusion::none}) {
    PlanOptions options = asked;
    options.fusion = fusion;
    options.keep_on_chip.reset();
    SearchSpace space = fusion_space(network.flow(), network.share(), options);
    space.assignment = network.plan().assignment;
    Plan plan = best_groups(network.flow(), network.share(), space, options.objective).plan;
    const auto is_same = [&](const Finalist& other) { return other.network->plan() == plan; };
    if (is_same(found) || std::ranges::any_of(close, is_same)) continue;
    Finalist challenger(network.storage(), network.chip(), std::move(plan));
    const std::optional<double> estimate = estimated_score(challenger, asked, 1);
    if (estimate && *estimate <= *limit) close.push_back(std::move(challenger));
  }
  return close;
}

}  // namespace

Finalist::Finalist(const Storage& storage, const Chip& chip, Plan plan)
    : network(std::make_shared<const MappedNetwork>(storage, chip, std::move(plan))),
      estimates(estimate_plan(*network)) {}

Finalist best_finalist(Finalist found, const RunOptions& options) {
  const PlanOptions& asked = options.planning;
  // The estimate's bytes are exact, so the objective `ddr` needs no second opinion.
  if (asked.fusion != Fusion::automatic || asked.mapping || asked.objective == Objective::ddr ||
      found.network->storage().graph().op_count() > kOperatorsOfSmallNetwork) {
    return found;
  }
  std::vector<Finalist> others = challengers(found, asked);
  if (others.empty()) return found;
  Finalist best = std::move(found);
  best.counters = simulate_program(*best.network, *lower(*best.network, {}, options.max_commands));
  for (Finalist& other : others) {
    try {
      const auto program = lower(*other.network, {}, options.max_commands);
      UntilEviction start(*program);
      other.counters = simulate_program(*other.network, start);
      if (start.evicted()) continue;  // the counters are those of a fragment
    } catch (const UnmappableError&) {
      continue;  // its kernels are too large for this SRAM, so it cannot win
    }
    const std::optional<double> result = simulated_score(other, asked.objective);
    const std::optional<double> to_beat = simulated_score(best, asked.objective);
    if (result && (!to_beat || *result < *to_beat)) best = std::move(other);
  }
  return best;
}

}  // namespace cimsim
