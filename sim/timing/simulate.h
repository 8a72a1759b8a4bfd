#pragma once

#include <functional>
#include <iosfwd>
#include <memory>
#include <string>
#include <vector>

#include "arch/arch.h"
#include "mapper/program/command.h"
#include "sim/timing/counters.h"

namespace cimsim {

class MemoryTarget;
class Simulation;

struct SimulationOptions {
  int group_count = 1;
  int op_count = 0;
  /// By id, for traces and messages.
  std::vector<std::string> tensor_names;
  std::vector<std::string> group_names;
  /// Where to write each trace, if it is wanted.
  std::ostream* dram_trace = nullptr;
  std::ostream* timeline = nullptr;
  std::ostream* vcd = nullptr;
  /// Builds a memory to take the place of the DDR model; see sim/timing/tlm_bridge.h.
  std::function<std::unique_ptr<MemoryTarget>(Simulation&)> memory;
};

/// Runs the program on SystemC models of the chip. It can be called again and again, but not from
/// two threads. Exceptions from `program` pass through unchanged. A stall or an overfull SRAM is an
/// InternalError that says who waits for what.
Counters simulate(const Arch& arch, CommandSource& program, const SimulationOptions& options);

}  // namespace cimsim
