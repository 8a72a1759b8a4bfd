#include "driver/finalists.h"

#include <algorithm>

#include "driver/planning.h"
#include "driver/pricing.h"
#include "driver/shared_work.h"
#include "mapper/lower/command_count.h"
#include "mapper/search/search_space.h"

namespace cimsim {
namespace {

// For all the finalists of one run together.
constexpr double kCommandBudget = 20'000;

// For the plan of another objective, which a user who names one expects to be beaten.
constexpr double kRivalObjectiveBudget = 500'000;

// In time and in energy alike: more than the estimate is off by. In a long run its errors average
// out, and plans that share most of their groups share those too.
constexpr double kCloseInSmallNetwork = 1.25;
constexpr double kClose = 1.05;
// In elements and in units. So few can be tiled and grouped in few ways.
constexpr Count kTinyResults = 30'000;
constexpr int kTinyUnits = 16;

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

double commands_of(const MappedNetwork& network) {
  return least_commands(network, network.sram()) * static_cast<double>(network.replicas());
}

bool exceeds_share(const MappedNetwork& network, double share) {
  return share < 1 && std::ranges::any_of(
                          network.groups(),
                          [&](const MappedGroup& group) {
                            return group.footprint.total / network.sram() > share;
                          });
}

bool is_quick_to_search(const Finalist& finalist) {
  const Dataflow& flow = finalist.network->flow();
  const List<OpId> order = mapping_order(flow);
  const bool is_tiny =
      computed_elements(flow) < kTinyResults && unit_bounds(flow, order).count() - 1 < kTinyUnits;
  return (is_tiny || breadth_for(flow, order) == Breadth::whole) &&
         commands_of(*finalist.network) <= kCommandBudget;
}

/// Nothing if it is to end at an eviction, and there is one.
std::optional<Counters> counters_of(const MappedNetwork& network, Count command_limit,
                                    bool ends_at_eviction, SharedWork* shared) {
  const auto simulate = [&]() -> std::optional<Counters> {
    const auto program = lower(network, {}, command_limit);
    if (!ends_at_eviction) return simulate_program(network, *program);
    UntilEviction start(*program);
    Counters counters = simulate_program(network, start);
    if (start.evicted()) return std::nullopt;
    return counters;
  };
  if (shared == nullptr) return simulate();
  return shared->counters({network.plan(), command_limit, ends_at_eviction}, simulate);
}

bool runs_without_evictions(Finalist& finalist, Count command_limit, SharedWork* shared) {
  try {
    std::optional<Counters> counters =
        counters_of(*finalist.network, kDefaultCommandLimit, true, shared);
    if (!counters || counters->total.commands > command_limit) return false;
    finalist.counters = std::move(counters);
    return true;
  } catch (const UnmappableError&) {
    return false;  // its kernels are too large for this SRAM
  }
}

/// Simulates challengers against the plan that the estimate prefers.
class RunOff {
 public:
  RunOff(Finalist first, const RunOptions& options, const Criterion& criterion, SharedWork* shared)
      : options_(options),
        criterion_(criterion),
        shared_(shared),
        best_(std::move(first)),
        commands_each_(commands_of(*best_.network)),
        budget_(kCommandBudget - commands_each_),
        seen_{best_.network->plan()} {
    const GroupCost cost = sum_of(best_.estimates);
    const double close = is_quick_to_search(best_) ? kCloseInSmallNetwork : kClose;
    limit_ = criterion.score({cost.ddr_bytes, cost.time * close, cost.energy * close});
  }

  bool is_open() const {
    // The estimate's bytes are exact, so the objective `ddr` needs no second opinion.
    return budget_ >= commands_each_ && criterion_.objective != Objective::ddr;
  }

  void challenge(Plan plan) {
    if (std::ranges::find(seen_, plan) != seen_.end()) return;
    seen_.push_back(plan);
    Finalist other(best_.network->storage(), best_.network->chip(), std::move(plan));
    const double commands = commands_of(*other.network);
    if (commands > budget_ || exceeds_share(*other.network, options_.planning.sram_share)) return;
    best_.simulate(options_.max_commands, shared_);
    // A plan that runs worse than estimated may lose to rivals that did not seem close.
    if (criterion_.score(sum_of(other.estimates)) > std::max(limit_, best_.score(criterion_)))
      return;
    budget_ -= commands;
    if (!runs_without_evictions(other, options_.max_commands, shared_)) return;
    if (other.score(criterion_) < best_.score(criterion_)) best_ = std::move(other);
  }

  Finalist winner() && { return std::move(best_); }

 private:
  const RunOptions& options_;
  const Criterion& criterion_;
  SharedWork* shared_;
  Finalist best_;
  double commands_each_;
  double budget_;
  Score limit_;
  std::vector<Plan> seen_;
};

// A large network is searched a second time only for an objective that the user chose over `edp`.
std::vector<Objective> rival_objectives(const Finalist& best, Objective own) {
  std::vector goals{Objective::edp, Objective::energy, Objective::latency, Objective::ddr};
  std::erase(goals, own);
  if (is_quick_to_search(best)) return goals;
  if ((own == Objective::latency || own == Objective::energy) &&
      commands_of(*best.network) <= kRivalObjectiveBudget)
    return {Objective::edp};
  return {};
}

Finalist run_off_winner(const Storage& storage, const RunInputs& inputs, const Criterion& criterion,
                        SharedWork* shared) {
  const Chip& chip = *inputs.chip;
  PlanOptions options = inputs.options.planning;
  options.for_stream = inputs.options.inferences > 1;
  std::vector<Plan> plans =
      make_plans(storage, chip, options, inputs.mapping_document(), criterion);
  Finalist first(storage, chip, std::move(plans.front()));
  if (options.fusion != Fusion::automatic || options.mapping) return first;

  options.replicas = first.network->replicas();
  options.keep_on_chip.reset();
  const bool is_small = is_quick_to_search(first);
  RunOff run_off(std::move(first), inputs.options, criterion, shared);
  for (std::size_t rank = 1; rank < plans.size() && run_off.is_open(); ++rank) {
    run_off.challenge(std::move(plans[rank]));
  }
  if (!is_small) return std::move(run_off).winner();
  for (const Fusion fusion : {Fusion::pattern, Fusion::naive, Fusion::pairs, Fusion::none}) {
    options.fusion = fusion;
    if (run_off.is_open())
      run_off.challenge(make_plans(storage, chip, options, nullptr, criterion).front());
  }
  return std::move(run_off).winner();
}

}  // namespace

Finalist::Finalist(const Storage& storage, const Chip& chip, Plan plan)
    : network(std::make_shared<const MappedNetwork>(storage, chip, std::move(plan))),
      estimates(estimate_plan(*network)) {}

const Counters& Finalist::simulate(Count command_limit, SharedWork* shared) {
  if (!counters) counters = counters_of(*network, command_limit, false, shared);
  return counters.value();
}

Score Finalist::score(const Criterion& criterion) const {
  const Tally& total = counters.value().total;
  const bool spills = total.spill_count > 0 || total.eviction_bytes > Bytes(0);
  return Score{spills ? 1.0 : 0.0} + criterion.score({total.traffic.total(), total.cycles.real(),
                                                      price(network->chip(), total).energy});
}

Finalist best_finalist(const Storage& storage, const RunInputs& inputs, const Criterion& criterion,
                       SharedWork* shared) {
  const RunOptions& options = inputs.options;
  Finalist best = run_off_winner(storage, inputs, criterion, shared);
  if (options.planning.fusion != Fusion::automatic || options.planning.mapping ||
      criterion.cycle_worth) {
    return best;
  }
  RunInputs alike = inputs;
  alike.options.planning.replicas = best.network->replicas();
  // A rival that is too long loses, and must not end the run.
  alike.options.max_commands = kDefaultCommandLimit;
  for (const Objective goal : rival_objectives(best, criterion.objective)) {
    best.simulate(options.max_commands, shared);
    Finalist other = run_off_winner(storage, alike, {goal}, shared);
    if (commands_of(*other.network) <= kRivalObjectiveBudget &&
        !exceeds_share(*other.network, options.planning.sram_share) &&
        (other.counters ? other.counters->total.commands <= options.max_commands
                        : runs_without_evictions(other, options.max_commands, shared)) &&
        other.score(criterion) < best.score(criterion)) {
      best = std::move(other);
    }
  }
  return best;
}

}  // namespace cimsim
