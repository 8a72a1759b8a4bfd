#pragma once

#include "driver/host_usage.h"
#include "driver/inputs.h"
#include "driver/pricing.h"
#include "driver/simulation.h"

namespace cimsim {

/// All that a run has decided, counted and priced. Copies share the network.
struct RunResult {
  RunInputs inputs;
  std::string id;
  std::shared_ptr<const Storage> storage;
  Plan plan;
  /// The plan, worked out. It points into `inputs` and `storage`.
  std::shared_ptr<const MappedNetwork> network;
  std::vector<GroupEstimate> estimates;
  Bytes resident_weights;
  Bytes floor;  ///< the DDR traffic that no schedule avoids
  Counters counters;
  /// From one batch to the next in a steady stream; without one, the latency over the replicas.
  Seconds period;
  Count inferences = 1;  ///< in the stream that was simulated
  Count in_flight = 1;
  RunPrice price;
  std::vector<std::string> command_warnings;  ///< of a command that builds on the run
  HostUsage planning;
  HostUsage simulating;  ///< with lowering

  const MappedGroup& group(std::size_t index) const { return network->groups()[index]; }
};

}  // namespace cimsim
