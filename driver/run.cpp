#include "driver/run.h"

#include "driver/conv_choice.h"
#include "driver/deadline.h"
#include "driver/planning.h"
#include "driver/shared_work.h"
#include "driver/throughput.h"
#include "mapper/placement/residency.h"

namespace cimsim {
namespace {

RunResult prepare(RunInputs inputs) {
  inputs.read_mapping();  // for a caller that has changed the options since it loaded them
  return {.inputs = inputs,
          .id = run_id(inputs),
          .storage = std::make_shared<const Storage>(*inputs.graph, inputs.chip->parameter_bits())};
}

Finalist planned(const RunResult& result) {
  const Chip& chip = *result.inputs.chip;
  return {*result.storage, chip,
          make_plan(*result.storage, chip, result.inputs.options.planning,
                    result.inputs.mapping_document())};
}

void adopt(RunResult& result, const Finalist& chosen) {
  result.network = chosen.network;
  result.plan = chosen.network->plan();
  result.estimates = chosen.estimates;
  const Residency& residency = result.network->residency();
  result.resident_weights = resident_weight_bytes(*result.storage, residency);
  result.floor = traffic_floor(*result.storage, residency);
}

void count_lone_batch(RunResult& result, Finalist& chosen, const Traces& traces) {
  const MappedNetwork& network = *result.network;
  const RunOptions& options = result.inputs.options;
  result.counters =
      chosen.counters && !traces.any()
          ? std::move(*chosen.counters)
          : simulate_program(network, *lower(network, {}, options.max_commands), traces);
  const StreamRate rate = simulate_stream(network, result.estimates, result.counters.total,
                                          options.inferences, options.max_commands);
  result.period = rate.period;
  result.inferences = options.inferences;
  result.in_flight = rate.in_flight;
}

void count_steady_state(RunResult& result, SteadyState steady, const Traces& traces) {
  if (traces.any()) {
    steady = simulate_steady_state(*result.network, result.estimates, steady.in_flight,
                                   steady.inferences, result.inputs.options.max_commands, traces);
  }
  result.period = Cycles(1) / result.inputs.chip->arch().clock * steady.period();
  result.inferences = steady.inferences;
  result.in_flight = steady.in_flight;
  result.counters = std::move(steady.counters);
}

/// `steady` is the plan's stream, if the search has simulated it.
RunResult complete(RunResult result, Finalist chosen, std::optional<SteadyState> steady,
                   const Traces& traces, Seconds start) {
  adopt(result, chosen);
  result.planning = host_usage_since(start);
  if (result.inputs.options.planning.objective == Objective::throughput) {
    count_steady_state(result, steady ? std::move(*steady) : fullest_stream(chosen, result.inputs),
                       traces);
  } else {
    count_lone_batch(result, chosen, traces);
  }
  result.simulating = host_usage_since(start + result.planning.time);
  result.price =
      price_run(*result.network, result.counters, {result.period, result.inputs.options.fps});
  return result;
}

RunResult search_and_run(const RunInputs& inputs, const Traces& traces, SharedWork* shared) {
  if (inputs.graph->has_open_methods) {
    RunResult best =
        run_with_best_methods(inputs, [](const RunInputs& trial) { return run(trial); });
    return traces.any() ? run(best.inputs, traces) : best;
  }
  const Seconds start = host_time();
  RunResult result = prepare(inputs);
  if (inputs.options.planning.objective == Objective::throughput) {
    auto [finalist, steady] = best_stream(*result.storage, result.inputs);
    return complete(std::move(result), std::move(finalist), std::move(steady), traces, start);
  }
  // Rival objectives often find the same plan, so a lone run remembers its trials too.
  SharedWork own;
  Finalist chosen =
      best_finalist(*result.storage, result.inputs, {inputs.options.planning.objective},
                    shared != nullptr ? shared : &own);
  if (inputs.options.deadline) chosen = within_deadline(std::move(chosen), result.inputs);
  if (shared != nullptr) chosen.simulate(inputs.options.max_commands, shared);
  return complete(std::move(result), std::move(chosen), std::nullopt, traces, start);
}

}  // namespace

RunResult run(const RunInputs& inputs, const Traces& traces) {
  return search_and_run(inputs, traces, nullptr);
}

RunResult run(const RunInputs& inputs, SharedWork& shared) {
  // What is shared belongs to one graph.
  if (inputs.graph->has_open_methods) return run(inputs);
  shared.turn_to(inputs);
  RunInputs sharing = inputs;
  sharing.options.planning.caches = &shared.caches();
  RunResult result = search_and_run(sharing, {}, &shared);
  result.inputs.options.planning.caches = nullptr;
  return result;
}

RunResult run(const RunInputs& inputs, Plan plan, const Traces& traces) {
  const Seconds start = host_time();
  RunResult result = prepare(inputs);
  Finalist given(*result.storage, *inputs.chip, std::move(plan));
  return complete(std::move(result), std::move(given), std::nullopt, traces, start);
}

RunResult blank_result(const RunInputs& inputs) {
  RunResult result = prepare(inputs);
  adopt(result, planned(result));
  result.counters.total.kinds.resize(inputs.chip->cores().size());
  result.counters.groups.resize(result.plan.groups.size(), result.counters.total);
  result.counters.ops.resize(inputs.graph->ops.size());
  result.price = price_run(*result.network, result.counters, {{}, inputs.options.fps});
  return result;
}

}  // namespace cimsim
