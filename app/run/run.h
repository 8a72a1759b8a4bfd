#pragma once

#include <iosfwd>

#include "app/run/inputs.h"
#include "mapper/plan/plan_estimate.h"
#include "sim/timing/counters.h"

namespace cimsim {

/// Where to write each trace, if it is wanted.
struct Traces {
  std::ostream* dram = nullptr;
  std::ostream* timeline = nullptr;
  std::ostream* vcd = nullptr;
};

/// The processor time of a step, and the most memory that the process has held by its end.
struct HostCost {
  Seconds time;
  Bytes peak_memory;
};

struct RunResult {
  RunInputs inputs;
  std::string id;
  std::shared_ptr<const Storage> storage;
  Bytes floor;
  Plan plan;
  std::vector<GroupEstimate> estimates;
  Counters counters;
  /// From one batch to the next in a steady stream; the latency if there is no stream.
  Seconds period;
  Count in_flight = 1;
  Bytes resident_weights;
  /// The cells that weights written at run time can be spread over.
  Count writable_cells = 0;
  HostCost planning;
  /// With lowering.
  HostCost simulating;
};

/// Plans, lowers and simulates. It prints nothing, and can be called again and again.
RunResult run(const RunInputs& inputs, const Traces& traces = {});
/// Likewise with a plan that the caller has made or edited.
RunResult run(const RunInputs& inputs, Plan plan, const Traces& traces = {});

/// `start` is the processor time that the process had used before the step.
HostCost host_cost_since(Seconds start);

}  // namespace cimsim
