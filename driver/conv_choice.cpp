#include "driver/conv_choice.h"

#include <algorithm>

#include "driver/deadline.h"
#include "driver/digest.h"
#include "driver/planning.h"
#include "mapper/graph/conv_transform.h"
#include "mapper/rewrite/rewrite.h"

namespace cimsim {
namespace {

/// A method that beats the direct conv when the layer is planned alone.
struct MethodGain {
  OpId conv = kNone;
  ConvMethod method = ConvMethod::direct;
  double gain = 0;

  bool is_same_choice(const MethodGain& other) const {
    return conv == other.conv && method == other.method;
  }
};

bool is_in_time(const RunResult& result) {
  return meets_deadline(result.inputs, result.counters.total.cycles);
}

/// Sets each method against the others on one layer at a time, by the estimate.
class LayerTrials {
 public:
  LayerTrials(const RunResult& direct, Count replicas)
      : chip_(*direct.inputs.chip),
        options_(direct.inputs.options.planning),
        objective_{is_in_time(direct) ? options_.objective : Objective::latency,
                   direct.price.total.energy / std::max(direct.counters.total.cycles.real(), 1.0)} {
    options_.warm = options_.is_warm();
    options_.objective =
        objective_.kind == Objective::throughput ? Objective::latency : objective_.kind;
    options_.replicas = replicas;
    options_.mapping.reset();
  }

  /// The largest first.
  std::vector<MethodGain> gains(const Graph& graph) {
    std::vector<MethodGain> found;
    for (OpId id = 0; id < graph.op_count(); ++id) {
      if (method_of(graph.op(id)) != ConvMethod::automatic) continue;
      Graph lone = lone_operator(graph, id);
      lone.ops.front().name.clear();
      const auto [known, is_new] = by_shape_.try_emplace(graph_digest(lone));
      if (is_new) known->second = best_for(std::make_shared<const Graph>(std::move(lone)));
      if (known->second.gain > 0) found.push_back({id, known->second.method, known->second.gain});
    }
    std::ranges::stable_sort(found, std::greater{}, &MethodGain::gain);
    return found;
  }

 private:
  double cost_of(const Graph& graph) const {
    try {
      const Storage storage(graph, chip_.parameter_bits());
      const Finalist planned(storage, chip_, make_plan(storage, chip_, options_, nullptr));
      return objective_.score(sum_of(planned.estimates)).value;
    } catch (const UnmappableError&) {
      return Score::unreachable().overflows;
    }
  }

  MethodGain best_for(const std::shared_ptr<const Graph>& lone) const {
    MethodGain best;
    std::optional<double> direct;
    for (const ConvMethod method : kTransformMethods) {
      if (misfit(*lone, lone->op(0), method)) continue;
      if (!direct) direct = cost_of(*lone);
      const double gain = *direct - cost_of(with_methods(lone, {{0, method}}));
      if (gain > best.gain) best = {0, method, gain};
    }
    return best;
  }

  const Chip& chip_;
  PlanOptions options_;
  WeightedObjective objective_;
  std::map<std::string, MethodGain> by_shape_;
};

/// Of the runs that miss the deadline, the fastest is best.
Score rank_of(const RunResult& result) {
  const Tally& total = result.counters.total;
  if (!is_in_time(result)) return {1, total.cycles.real(), 0};
  const Objective objective = result.inputs.options.planning.objective;
  const double time =
      objective == Objective::throughput ? result.period.value() : total.cycles.real();
  return Criterion{objective}.score({total.traffic.total(), time, result.price.total.energy});
}

/// Where replicas are chosen too, a method may be better off with the whole chip than with the
/// share that the direct convs took.
std::vector<std::vector<MethodGain>> rival_gains(const RunResult& direct, const Graph& written) {
  const Count replicas = direct.network->replicas();
  std::vector rivals(1, LayerTrials(direct, replicas).gains(written));
  if (replicas == 1 || direct.inputs.options.planning.replicas == replicas) return rivals;
  std::vector<MethodGain> alone = LayerTrials(direct, 1).gains(written);
  if (!std::ranges::is_permutation(alone, rivals.front(), &MethodGain::is_same_choice))
    rivals.push_back(std::move(alone));
  return rivals;
}

}  // namespace

// Layers compete for macros and SRAM, so what wins alone may lose in the network. The network is
// therefore run with all the winners, then with the better half of them, and so on.
RunResult run_with_best_methods(const RunInputs& inputs,
                                const std::function<RunResult(const RunInputs&)>& run) {
  const Seconds start = host_time();
  const std::shared_ptr<const Graph> written =
      inputs.graph->original ? inputs.graph->original : inputs.graph;
  const auto run_with = [&](std::span<const MethodGain> chosen) {
    ConvMethods methods = stated_methods(*written);
    for (const MethodGain& each : chosen) methods[each.conv] = each.method;
    RunInputs trial = inputs;
    trial.graph = std::make_shared<const Graph>(with_methods(written, methods));
    return run(trial);
  };
  RunResult best = run_with({});
  for (const std::vector<MethodGain>& gains : rival_gains(best, *written)) {
    bool has_improved = false;
    for (std::size_t count = gains.size(); count > 0; count /= 2) {
      try {
        RunResult other = run_with(std::span(gains).first(count));
        const bool is_better = rank_of(other) < rank_of(best);
        if (!is_better && has_improved) break;
        if (is_better) best = std::move(other);
        has_improved = is_better;
      } catch (const UnmappableError&) {
        continue;  // together, the larger weights or tiles do not fit
      }
    }
  }
  best.planning = host_usage_since(start + best.simulating.time);
  return best;
}

RunInputs with_direct_convs(RunInputs inputs) {
  inputs.graph = std::make_shared<const Graph>(
      with_methods(inputs.graph->original ? inputs.graph->original : inputs.graph, {}));
  inputs.options.planning.mapping.reset();
  return inputs;
}

}  // namespace cimsim
