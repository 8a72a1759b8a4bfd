// Runs one plan twice: on the DDR model, and on another TLM-2.0 target in its place.

#include <fmt/core.h>

#include <cstdio>

#include "driver/run.h"
#include "flat_memory.h"
#include "sim/timing/simulate.h"

int main(int argc, char** argv) try {
  using namespace cimsim;
  const RunInputs inputs = load_inputs({.workload = argc > 1 ? argv[1] : "resnet18"});
  const Arch& arch = inputs.chip->arch();
  const RunResult on_ddr = run(inputs);

  SimulationOptions options;
  options.group_count = static_cast<int>(on_ddr.plan.groups.size());
  options.op_count = inputs.graph->op_count();
  options.memory = [&arch](Simulation& simulation) {
    return std::make_unique<example::BridgedMemory>("memory", simulation, arch.ddr);
  };
  const auto program = lower(*on_ddr.network);
  const Counters on_flat = simulate(arch, *program, options);

  const auto show = [](const char* memory, const Tally& total) {
    fmt::print("{}: {} bytes in {} cycles\n", memory, total.traffic.total().value(),
               total.cycles.value());
  };
  show("DDR model", on_ddr.counters.total);
  show("flat memory", on_flat.total);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
