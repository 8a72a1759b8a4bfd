#include "app/run/run.h"

#include <algorithm>
#include <ctime>
#include <fstream>

#include "app/run/runoff.h"
#include "mapper/plan/residency.h"
#include "mapper/program/command_queue.h"
#include "mapper/program/stream.h"
#include "sim/timing/simulate.h"

namespace cimsim {
namespace {

Seconds host_time() { return Seconds(static_cast<double>(std::clock()) / CLOCKS_PER_SEC); }

RunResult prepare(const RunInputs& inputs) {
  const Count parameter_bits = inputs.chip->arch().core.accumulator_bits;
  return {.inputs = inputs,
          .id = run_id(inputs),
          .storage = std::make_shared<const Storage>(*inputs.graph, parameter_bits)};
}

SimulationOptions simulation_options(const Graph& graph, const Plan& plan, const Traces& traces) {
  SimulationOptions options;
  options.group_count = static_cast<int>(plan.groups.size());
  options.op_count = graph.op_count();
  for (const Tensor& tensor : graph.tensors) options.tensor_names.push_back(tensor.name);
  for (const GroupPlan& group : plan.groups) {
    options.group_names.push_back(op_names(graph, group.ops));
  }
  options.dram_trace = traces.dram;
  options.timeline = traces.timeline;
  options.vcd = traces.vcd;
  return options;
}

void note_residency(RunResult& result) {
  const Arch& arch = result.inputs.chip->arch();
  const Residency residency = plan_residency(*result.storage, *result.inputs.chip);
  result.resident_weights = resident_bytes(*result.storage, residency);
  result.writable_cells = (arch.core.macros * arch.macro.weight_sets - residency.slots) *
                          arch.core.count * arch.macro.rows * arch.macro.cols;
}

/// The stream is timed against a shorter one, so that the filling and the draining cancel.
void simulate_stream(RunResult& result) {
  const Storage& storage = *result.storage;
  const Chip& chip = *result.inputs.chip;
  const RunOptions& options = result.inputs.options;

  if (options.inferences == 1) return;
  if (options.inferences >
      options.max_commands / std::max<Count>(result.counters.total.commands, 1)) {
    refuse_long_program(options.max_commands);
  }
  result.in_flight = std::min(most_in_flight(storage, chip, result.plan), options.inferences / 2);
  const auto time_of = [&](Count inferences) {
    if (inferences == 1) return result.counters.total.cycles;
    const auto program =
        lower(storage, chip, result.plan, {inferences, result.in_flight}, options.max_commands);
    return simulate(chip.arch(), *program, simulation_options(storage.graph(), result.plan, {}))
        .total.cycles;
  };
  const Count shorter = result.in_flight + options.inferences % result.in_flight;
  result.period = (time_of(options.inferences) - time_of(shorter)) / chip.arch().clock /
                  static_cast<double>(options.inferences - shorter);
}

RunResult simulate_plan(RunResult result, Winner chosen, const Traces& traces, Seconds start) {
  result.plan = std::move(chosen.plan);
  const Storage& storage = *result.storage;
  const Chip& chip = *result.inputs.chip;
  note_residency(result);
  result.floor = traffic_floor(storage) - result.resident_weights;
  result.estimates = estimate_plan(storage, chip, result.plan);
  result.planning = host_cost_since(start);
  if (chosen.counters && traces.dram == nullptr && traces.timeline == nullptr &&
      traces.vcd == nullptr) {
    result.counters = std::move(*chosen.counters);
  } else {
    const auto program = lower(storage, chip, result.plan, result.inputs.options.max_commands);
    result.counters =
        simulate(chip.arch(), *program, simulation_options(storage.graph(), result.plan, traces));
  }
  simulate_stream(result);
  result.simulating = host_cost_since(start + result.planning.time);
  return result;
}

}  // namespace

RunResult run(const RunInputs& inputs, const Traces& traces) {
  const Seconds start = host_time();
  RunResult result = prepare(inputs);
  Winner chosen = run_off(*result.storage, inputs,
                          make_plan(*result.storage, *inputs.chip, inputs.options.planning));
  return simulate_plan(std::move(result), std::move(chosen), traces, start);
}

RunResult run(const RunInputs& inputs, Plan plan, const Traces& traces) {
  const Seconds start = host_time();
  return simulate_plan(prepare(inputs), {std::move(plan)}, traces, start);
}

HostCost host_cost_since(Seconds start) {
  // getrusage would also count what the parent held when it started this program.
  std::ifstream status("/proc/self/status");
  Count kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> kibibytes;
  }
  return {host_time() - start, Bytes(kibibytes * 1024)};
}

}  // namespace cimsim
