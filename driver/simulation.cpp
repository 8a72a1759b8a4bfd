#include "driver/simulation.h"

#include <algorithm>

#include "driver/inputs.h"
#include "mapper/lower/command_queue.h"
#include "mapper/lower/lower.h"
#include "sim/timing/simulate.h"

namespace cimsim {

Counters simulate_program(const MappedNetwork& network, CommandSource& program,
                          const Traces& traces) {
  const Graph& graph = network.storage().graph();
  SimulationOptions options;
  options.group_count = static_cast<int>(network.groups().size());
  options.op_count = graph.op_count();
  for (const Tensor& tensor : graph.tensors) options.tensor_names.push_back(tensor.name);
  for (const GroupPlan& group : network.plan().groups) {
    options.group_names.push_back(op_names(graph, group.ops));
  }
  options.dram_trace = traces.dram;
  options.timeline = traces.timeline;
  options.vcd = traces.vcd;
  return per_replica(simulate(network.chip().arch(), program, options), network.replicas());
}

StreamRate simulate_stream(const MappedNetwork& network,
                           const std::vector<GroupEstimate>& estimates, const Tally& single,
                           Count inferences, Count command_limit) {
  const Hertz clock = network.chip().arch().clock;
  const auto replicas = static_cast<double>(network.replicas());
  if (inferences == 1) return {single.cycles / clock / replicas};
  if (inferences > command_limit / std::max<Count>(single.commands, 1)) {
    refuse_long_program(command_limit);
  }
  Stream stream{.in_flight = std::min(most_in_flight(network), inferences / 2)};
  for (const GroupEstimate& estimate : estimates) stream.group_cycles.push_back(estimate.cycles);
  const auto time_of = [&](Count length) {
    if (length == 1) return single.cycles;
    stream.inferences = length;
    return simulate_program(network, *lower(network, stream, command_limit)).total.cycles;
  };
  // The stream is timed against a shorter one, so that the filling and the draining cancel.
  const Count shorter = stream.in_flight + inferences % stream.in_flight;
  const Cycles whole = time_of(inferences);
  return {(whole - time_of(shorter)) / clock / static_cast<double>(inferences - shorter) / replicas,
          stream.in_flight};
}

}  // namespace cimsim
